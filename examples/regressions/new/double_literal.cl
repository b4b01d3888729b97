kernel void decay(global const float* in, global float* out) {
  const int i = get_global_id(0);
  float x = in[i];
  for (int k = 0; k < 64; ++k) x = x * 0.9 + 0.1f;
  out[i] = x;
}
