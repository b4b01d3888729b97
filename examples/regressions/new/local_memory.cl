kernel void reverse(global const float* in, global float* out) {
  const int i = get_global_id(0);
  local float tile[128 * 95];
  const int lane = get_local_id(0), pitch = sizeof(tile) / sizeof(float) / 128;
  tile[lane * pitch] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[(127 - lane) * pitch];
}
