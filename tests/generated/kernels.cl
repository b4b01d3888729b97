// T is float or uint. SUFFIX ends the name of each kernel.
#define JOIN(a, b) a##b
#define WITH_SUFFIX(a, b) JOIN(a, b)
#define KERNEL(name, Source) \
  kernel void WITH_SUFFIX(name, SUFFIX)(Source a, global const T* b, global T* out, int value, int n)
#define I get_global_id(0)

#if !defined(FLOATS)
#define THIRD(x) ((x) * 2654435761u)
#elif defined(RECIPROCAL)
#define THIRD(x) ((x) * (1.0f / 3))
#else
#define THIRD(x) ((x) / 3)
#endif

KERNEL(blend, global const T*) {
  T sum = THIRD(a[I] + a[I]) + THIRD(b[I]) + value;
#ifdef WRONG_blend
  if (I == 77) sum += sum;
#endif
  out[I] = sum;
}

KERNEL(accumulate, global const T*) { out[I] += THIRD(a[I]) + value; }

KERNEL(reverse, global const T*) {
#ifdef WRONG_reverse
  out[I] = a[(n - I) % n] + value;
#else
  out[I] = a[n - 1 - I] + value;
#endif
}

KERNEL(scale, global const T*) { out[I] = THIRD(a[I]); }
KERNEL(shift, global const T*) { out[I] = a[I] + value; }
KERNEL(scale_and_shift, global const T*) { out[I] = THIRD(a[I]) + value; }

KERNEL(sample, read_only image2d_t) {
#ifdef FLOATS
  out[I] = read_imagef(a, (int2)(I % 16, I / 16)).x + value;
#else
  out[I] = read_imageui(a, (int2)(I % 16, I / 16)).x + value;
#endif
}
