kernel void scale(global const float* a, global float* t) { t[get_global_id(0)] = 3 * a[get_global_id(0)]; }
