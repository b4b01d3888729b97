uint step_once(uint x);

kernel void first_result(global const uint* in, global uint* out) {
  const size_t i = get_global_id(0);
  out[i] = step_once(in[i]);
}
