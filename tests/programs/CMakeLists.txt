# Ordinary OpenCL programs, which know nothing of clgate.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/doubles)
set(CMAKE_UNITY_BUILD OFF)
foreach(name features frames host_edits pipeline)
  add_executable(${name} ${name}.c host.c)
  target_link_libraries(${name} PRIVATE OpenCL::OpenCL Threads::Threads)
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
  add_dependencies(test_doubles ${name})
endforeach()
target_compile_options(frames PRIVATE -g)  # a cause names its lines
set_target_properties(frames PROPERTIES ENABLE_EXPORTS ON)  # names that outlast strip
add_executable(observer observer.c)
target_compile_definitions(observer PRIVATE _GNU_SOURCE)
target_link_libraries(observer PRIVATE ${CMAKE_DL_LIBS})
add_library(plug-in MODULE host.c)
target_link_libraries(plug-in PRIVATE OpenCL::OpenCL)
target_compile_definitions(plug-in PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
set_target_properties(plug-in PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(test_doubles observer plug-in)
