kernel void wave(global const float* in, global float* out) {
  const int i = get_global_id(0);
  float x = in[i];
  for (int k = 0; k < 8; ++k) x = cos(x) / (2 + x);
  out[i] = x;
}
