kernel void load(global const float* in, global float* out) {
  const int i = get_global_id(0);
  out[i] = in[i];
}

kernel void refine(global const float* in, global float* out) {
  const int i = get_global_id(0);
  float x = out[i] + 1;
  for (int k = 0; k < 16; ++k) x = 0.5f * (x + (in[i] + 1) / x);
  out[i] = x;
}

kernel void finish(global const float* in, global float* out) {
  const int i = get_global_id(0);
  out[i] = 2 * out[i];
}
