static float add_lanes(float16 v) {
  const float8 eight = v.lo + v.hi;
  const float4 four = eight.lo + eight.hi;
  return (four.x + four.y) + (four.z + four.w);
}

// One work-item to a column, which a core reads front to back. It serves VECTORS vectors per read.
kernel void tuned(global const float* restrict a, global const float* restrict b,
                  global float* restrict c, ulong rows, ulong cols, ulong vectors) {
  const size_t col = get_global_id(0);
  if (col >= cols) return;
  global const float* column = b + col * rows;
  for (size_t first = 0; first < vectors; first += VECTORS) {
    // Past the last vector, it is computed again and not stored.
    global const float* from[VECTORS];
    float16 sums[VECTORS];
#pragma unroll
    for (int v = 0; v < VECTORS; ++v) {
      from[v] = a + min((ulong)(first + v), vectors - 1) * rows;
      sums[v] = 0;
    }
    for (size_t i = 0; i < rows / 16; ++i) {
      const float16 entries = vload16(i, column);
#pragma unroll
      for (int v = 0; v < VECTORS; ++v) sums[v] += vload16(i, from[v]) * entries;
    }
#pragma unroll
    for (int v = 0; v < VECTORS; ++v) {
      float sum = add_lanes(sums[v]);
      for (size_t i = rows / 16 * 16; i < rows; ++i) sum += from[v][i] * column[i];
      if (first + v < vectors) c[(first + v) * cols + col] = sum;
    }
  }
}
