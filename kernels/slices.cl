#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Dimension 0 is the place within a slice, and dimension 1 the slice.
kernel void fill(global double* slices, ulong slice_size, ulong first_z) {
  const size_t i = get_global_id(0);
  const size_t slice = get_global_id(1);
  if (i < slice_size) slices[slice * slice_size + i] = (double)(first_z + slice);
}
