add_executable(clblast-calls EXCLUDE_FROM_ALL clblast_calls.cpp)
target_link_libraries(clblast-calls PRIVATE clblast OpenCL::OpenCL)
target_compile_definitions(clblast-calls PRIVATE CL_TARGET_OPENCL_VERSION=120
  CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120)
