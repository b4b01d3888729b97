// The generator of java.util.Random. It is compiled on its own and linked into the search.

#define MULTIPLIER 0x5DEECE66DUL
#define STATE_MASK ((1UL << 48) - 1)

// Whether the first `draws` values of nextInt(bound) for this seed are `targets`.
int draws_match(ulong seed, uint bound, global const uint* targets, uint draws) {
  // The usual test becomes a population count, which Oclgrind cannot run.
  const int is_power_of_two = clz(bound) != clz(bound - 1);
  ulong state = (seed ^ MULTIPLIER) & STATE_MASK;
  uint matched = 0;
  while (matched < draws) {
    state = (state * MULTIPLIER + 11) & STATE_MASK;
    const uint bits = (uint)(state >> 17);
    const uint value = is_power_of_two ? (uint)(((ulong)bits * bound) >> 31) : bits % bound;
    // A draw in the incomplete last block would favour small values, so it is made again.
    if (!is_power_of_two && bits - value + (bound - 1) > 0x7FFFFFFFu) continue;
    if (value != targets[matched]) return 0;
    ++matched;
  }
  return 1;
}
