// Each work-item runs CHAINS independent chains of x = x * m + c, so that the arithmetic units
// never wait for a result. TYPE is a scalar or vector type; the factors come from the host, so that
// the compiler cannot shorten the chains.
kernel void chains(global const TYPE* in, global TYPE* out, SCALAR m, SCALAR c, uint steps) {
  const size_t item = get_global_id(0);
  const size_t items = get_global_size(0);
  TYPE x[CHAINS];
#pragma unroll
  for (int k = 0; k < CHAINS; ++k) x[k] = in[k * items + item];
  for (uint step = 0; step < steps; step += 32) {
#pragma unroll
    for (int j = 0; j < 32; ++j) {
#pragma unroll
      for (int k = 0; k < CHAINS; ++k) x[k] = x[k] * m + c;
    }
  }
#pragma unroll
  for (int k = 0; k < CHAINS; ++k) out[k * items + item] = x[k];
}
