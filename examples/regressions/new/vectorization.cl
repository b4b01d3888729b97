kernel void halve(global const float* in, global float* out, int times) {
  const int i = get_global_id(0);
  float x = in[i];
#pragma unroll 1
  for (int k = 0; k < times; ++k) x *= 0.5f;
  out[i] = x;
}
