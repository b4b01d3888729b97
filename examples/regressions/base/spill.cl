kernel void mix_rows(global const float* in, global float* out, int passes) {
  const int i = get_global_id(0);
  float row[48];
#pragma unroll
  for (int k = 0; k < 48; ++k) row[k] = in[(i + 256 * k) % get_global_size(0)];
  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
    for (int k = 0; k < 48; ++k) row[k] = 0.5f * (row[k] + row[(k + 7) % 48]);
  }
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 48; ++k) sum += row[k];
  out[i] = sum;
}
