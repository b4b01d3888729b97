kernel void scale(global const float* in, global float* out) {
  const int i = get_global_id(0);
  const int at = i % 2048 * 2048 + i / 2048;
  out[at] = 2 * in[at];
}
