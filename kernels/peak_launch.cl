// As near to empty as a kernel can be while it still proves that it ran.
kernel void pass_one(global const uint* in, global uint* out) { out[0] = in[0]; }
