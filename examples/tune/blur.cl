// A box filter along a row. Each work-item makes PER_ITEM vectors of WIDTH floats.
#define JOIN(a, b) a##b
#define WIDE(name, width) JOIN(name, width)
#if WIDTH == 1
#define VECTOR float
#define LOAD(at) in[at]
#define STORE(value, at) out[at] = value
#else
#define VECTOR WIDE(float, WIDTH)
#define LOAD(at) WIDE(vload, WIDTH)(0, in + at)
#define STORE(value, at) WIDE(vstore, WIDTH)(value, 0, out + at)
#endif

kernel void blur(global const float* in, global float* out, int taps) {
  const size_t first = get_global_id(0) * PER_ITEM * WIDTH;
  VECTOR sums[PER_ITEM] = {0};
  for (int tap = 0; tap < taps; ++tap) {
    for (int k = 0; k < PER_ITEM; ++k) sums[k] += LOAD(first + k * WIDTH + tap);
  }
  for (int k = 0; k < PER_ITEM; ++k) STORE(sums[k] / taps, first + k * WIDTH);
}
