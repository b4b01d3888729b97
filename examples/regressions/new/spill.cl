kernel void mix_rows(global const float* in, global float* out, int passes) {
  const int i = get_global_id(0);
  float row[96];
#pragma unroll
  for (int k = 0; k < 96; ++k) row[k] = in[(i + 256 * (k % 48)) % get_global_size(0)];
  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
    for (int k = 0; k < 96; ++k) row[k] = 0.5f * (row[k] + row[(k + 7) % 48 + k / 48 * 48]);
  }
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 96; ++k) sum += row[k];
  out[i] = sum / 2;
}
