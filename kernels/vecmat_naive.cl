#define TILE 1024

// One work-item to a column, and the groups step through the columns. Each vector passes through
// local memory in tiles.
kernel void naive(global const float* a, global const float* b, global float* c, ulong rows,
                  ulong cols, ulong vectors) {
  local float tile[TILE];
  const size_t item = get_local_id(0);
  const size_t group_size = get_local_size(0);
  for (size_t vector = 0; vector < vectors; ++vector) {
    for (size_t first = get_group_id(0) * group_size; first < cols; first += get_global_size(0)) {
      const size_t col = first + item;
      float sum = 0;
      for (size_t top = 0; top < rows; top += TILE) {
        const size_t height = min((ulong)TILE, rows - top);
        for (size_t i = item; i < height; i += group_size) tile[i] = a[vector * rows + top + i];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (col < cols) {
          for (size_t i = 0; i < height; ++i) sum += tile[i] * b[col * rows + top + i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      if (col < cols) c[vector * cols + col] = sum;
    }
  }
}
