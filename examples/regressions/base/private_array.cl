kernel void smooth(global const float* in, global float* out, int first) {
  const int i = get_global_id(0);
  float window[16];
#pragma unroll
  for (int k = 0; k < 16; ++k) window[k] = in[(i + k) % get_global_size(0)];
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 64; ++k) sum = 0.5f * sum + window[k % 16];
  out[i] = sum;
}
