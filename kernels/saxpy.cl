kernel void naive(float f, global const float* x, global float* y, ulong size) {
  const size_t i = get_global_id(0);
  if (i < size) y[i] += f * x[i];
}

// One vector to a work-item. The item after the last whole vector takes what is left.
kernel void tuned(float f, global const float* restrict x, global float* restrict y, ulong size) {
  const size_t v = get_global_id(0);
  if (v < size / WIDTH) {
    ((global floatw*)y)[v] += f * ((global const floatw*)x)[v];
  } else if (v == size / WIDTH) {
    for (size_t i = v * WIDTH; i < size; ++i) y[i] += f * x[i];
  }
}
