kernel void stream(global const float* restrict in, global float* restrict out, ulong size) {
  const size_t v = get_global_id(0);
  if (v < size / WIDTH) {
    ((global floatw*)out)[v] = ((global const floatw*)in)[v];
  } else if (v == size / WIDTH) {
    for (size_t i = v * WIDTH; i < size; ++i) out[i] = in[i];
  }
}
