// Each work-item adds up LOADS vectors that lie SPREAD apart, so it writes next to nothing.
kernel void sum(global const uint4* restrict in, global uint* restrict out) {
  const size_t item = get_global_id(0);
  global const uint4* first = in + item / SPREAD * SPREAD * LOADS + item % SPREAD;
  uint4 total = 0;
#pragma unroll
  for (int i = 0; i < LOADS; ++i) total += first[i * SPREAD];
  out[item] = total.x + total.y + total.z + total.w;
}
