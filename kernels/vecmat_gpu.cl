// 16-byte loads need every column to start on a 16-byte boundary.
#if ROWS_DIVIDE_BY_4
typedef float4 chunk;
#define CHUNK 4
#define ADD_PRODUCT(sum, p, q) sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w
#else
typedef float chunk;
#define CHUNK 1
#define ADD_PRODUCT(sum, p, q) sum += p * q
#endif

// Leaves the work-group's total of sums[v] in partial[v * group_size].
void add_up(const float* sums, local float* partial) {
  const uint item = get_local_id(0);
  const uint group_size = get_local_size(0);
#pragma unroll
  for (int v = 0; v < VECTORS; ++v) partial[v * group_size + item] = sums[v];
  barrier(CLK_LOCAL_MEM_FENCE);
  // Folding the upper half onto the lower works for any group size, odd ones too.
  for (uint live = group_size; live > 1; live -= live / 2) {
    if (item < live / 2) {
#pragma unroll
      for (int v = 0; v < VECTORS; ++v) {
        partial[v * group_size + item] += partial[v * group_size + item + live - live / 2];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// One work-group to COLUMNS columns, so that neighbouring work-items read neighbouring memory. It
// serves VECTORS of the BATCH vectors per read, and `partial` holds that many floats for each
// work-item. BATCH and the narrow INDEX save registers, and so keep more work-items on the device.
kernel void tuned(global const chunk* restrict a, global const chunk* restrict b,
                  global float* restrict c, ulong rows, ulong cols, local float* partial) {
  const uint item = get_local_id(0);
  const uint group_size = get_local_size(0);
  const INDEX chunks = rows / CHUNK;
  const ulong col = get_group_id(0) * COLUMNS;
  if (col >= cols) return;
  // Past the last column or vector, it is computed again and not stored.
  global const chunk* columns[COLUMNS];
#pragma unroll
  for (int k = 0; k < COLUMNS; ++k) columns[k] = b + min(col + k, cols - 1) * chunks;
  for (INDEX first = 0; first < BATCH; first += VECTORS) {
    INDEX start[VECTORS];
    float sums[COLUMNS][VECTORS];
#pragma unroll
    for (int v = 0; v < VECTORS; ++v) {
      start[v] = min(first + v, (INDEX)BATCH - 1) * chunks;
#pragma unroll
      for (int k = 0; k < COLUMNS; ++k) sums[k][v] = 0;
    }
    // Two loads in flight for each column hide the memory's latency at any group size.
    INDEX i = item;
    for (; i + group_size < chunks; i += 2 * group_size) {
      chunk upper[COLUMNS];
      chunk lower[COLUMNS];
#pragma unroll
      for (int k = 0; k < COLUMNS; ++k) {
        upper[k] = columns[k][i];
        lower[k] = columns[k][i + group_size];
      }
#pragma unroll
      for (int v = 0; v < VECTORS; ++v) {
        const chunk upper_factors = a[start[v] + i];
        const chunk lower_factors = a[start[v] + i + group_size];
#pragma unroll
        for (int k = 0; k < COLUMNS; ++k) {
          ADD_PRODUCT(sums[k][v], upper_factors, upper[k]);
          ADD_PRODUCT(sums[k][v], lower_factors, lower[k]);
        }
      }
    }
    if (i < chunks) {
#pragma unroll
      for (int k = 0; k < COLUMNS; ++k) {
        const chunk last = columns[k][i];
#pragma unroll
        for (int v = 0; v < VECTORS; ++v) {
          const chunk factors = a[start[v] + i];
          ADD_PRODUCT(sums[k][v], factors, last);
        }
      }
    }

#pragma unroll
    for (int k = 0; k < COLUMNS; ++k) {
      add_up(sums[k], partial);
      for (uint v = item; v < VECTORS && first + v < BATCH && col + k < cols; v += group_size) {
        c[(first + v) * cols + col + k] = partial[v * group_size];
      }
#if BATCH > VECTORS || COLUMNS > 1
      barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
  }
}
