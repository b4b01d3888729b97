kernel void negate(global const float* in, global float* out) {
  const int i = get_global_id(0);
  out[i] = -in[i];
}
