kernel void scale(global const float* in, global float* out) {
  const int i = get_global_id(0);
  const int at = i;
  out[at] = 2 * in[at];
}
