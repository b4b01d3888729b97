int draws_match(ulong seed, uint bound, global const uint* targets, uint draws);

// `found` counts past the capacity, so that the host knows to make room and scan again.
static void record(ulong seed, global uint* found, global ulong* hits, uint capacity) {
  const uint slot = atomic_inc(found);
  if (slot < capacity) hits[slot] = seed;
}

// A launch scans `count` seeds from `offset`, `stride` of them to a work-item.
kernel void naive(ulong offset, ulong count, ulong stride, uint bound, global const uint* targets,
                  uint draws, global uint* found, global ulong* hits, uint capacity) {
  const ulong end = min((get_global_id(0) + 1) * stride, count);
  for (ulong i = get_global_id(0) * stride; i < end; ++i) {
    if (draws_match(offset + i, bound, targets, draws)) record(offset + i, found, hits, capacity);
  }
}

#ifdef BOUND

#define MULTIPLIER 0x5DEECE66DUL
#define BLOCK 32

// False only when this state certainly draws something other than `target`.
static uint may_draw(ulong state, uint target) {
  const uint bits = (uint)(state >> 17) & 0x7FFFFFFFu;
#if (BOUND & (BOUND - 1)) == 0
  return (uint)(((ulong)bits * BOUND) >> 31) == target;
#else
  return bits % BOUND == target;
#endif
}

static uint is_drawn_again(ulong state) {
  return ((uint)(state >> 17) & 0x7FFFFFFFu) >= 0x80000000u - 0x80000000u % BOUND;
}

// Sieves aligned blocks of seeds on their first two draws, without a branch, and gives the few
// survivors to the full test. XOR only permutes the seeds of a block, so their start states are
// consecutive, and the states after a step or two differ by constants: no 64-bit multiply remains.
kernel void tuned(ulong offset, ulong count, ulong stride, uint bound, global const uint* targets,
                  uint draws, global uint* found, global ulong* hits, uint capacity) {
  if (get_global_id(0) * stride >= count) return;
  const ulong begin = offset + get_global_id(0) * stride;
  const ulong end = offset + min((get_global_id(0) + 1) * stride, count);
  const uint first_target = targets[0];
  const uint second_target = targets[1];
  for (ulong block = begin / BLOCK * BLOCK; block < end; block += BLOCK) {
    const ulong start = (block ^ MULTIPLIER) / BLOCK * BLOCK;
    const ulong first = start * MULTIPLIER + 11;
    const ulong second = first * MULTIPLIER + 11;
    uint survivors = 0;
#pragma unroll
    for (uint j = 0; j < BLOCK; ++j) {
      const ulong one = first + j * MULTIPLIER;
      const ulong two = second + j * (MULTIPLIER * MULTIPLIER);
      const uint second_fits = may_draw(two, second_target) | is_drawn_again(two);
      survivors |= (is_drawn_again(one) | (may_draw(one, first_target) & second_fits)) << j;
    }
    while (survivors != 0) {
      const uint j = 31 - clz(survivors);
      survivors ^= 1u << j;
      const ulong seed = (start + j) ^ MULTIPLIER;
      if (seed >= begin && seed < end && draws_match(seed, bound, targets, draws)) {
        record(seed, found, hits, capacity);
      }
    }
  }
}

#endif
