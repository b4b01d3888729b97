# Host programs and edits that a seed makes up. scripts/measure/results gates them.
add_executable(generated edit.cpp generate.cpp main.cpp run.cpp ../programs/host.c)
clgate_write_string_literal(kernels.cl ${CMAKE_CURRENT_BINARY_DIR}/embedded/kernels.cl.inc)
target_include_directories(generated PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_link_libraries(generated PRIVATE OpenCL::OpenCL Threads::Threads)
target_compile_features(generated PRIVATE cxx_std_20)
target_compile_definitions(generated PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
set_target_properties(generated PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/doubles)
add_dependencies(test_doubles generated)
