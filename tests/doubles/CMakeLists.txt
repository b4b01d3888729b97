set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_UNITY_BUILD OFF)

add_library(altered_driver OBJECT altered_driver.cpp)
target_link_libraries(altered_driver PUBLIC OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(altered_driver PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(altered_driver PUBLIC ${PROJECT_SOURCE_DIR})

foreach(kind fault timer)
  add_library(${kind}-layer MODULE ${kind}_layer.cpp layer.cpp)
  target_link_libraries(${kind}-layer PRIVATE OpenCL::OpenCL)
  target_compile_definitions(${kind}-layer PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_include_directories(${kind}-layer PRIVATE ${PROJECT_SOURCE_DIR})
endforeach()

add_executable(altered-bench)
target_link_libraries(altered-bench PRIVATE altered_driver clgate_workloads clgate_bench_main)

# Two builds of one library. A test "rebuilds" it by copying one over the other.
foreach(pace 1 2)
  add_library(pace${pace} SHARED pace.cpp)
  target_compile_definitions(pace${pace} PRIVATE PACE=${pace})
  target_include_directories(pace${pace} PUBLIC ${PROJECT_SOURCE_DIR})
  set_target_properties(pace${pace} PROPERTIES OUTPUT_NAME pace LIBRARY_OUTPUT_DIRECTORY pace${pace})
endforeach()

add_library(toy_workloads OBJECT toy_suite.cpp)
target_link_libraries(toy_workloads PUBLIC clgate::fixtures altered_driver)
clgate_embed_kernels(toy_workloads chatter.cl)

# Each finds the library in the folder that it runs in: by RUNPATH, and by the older RPATH.
foreach(tags enable disable)
  add_executable(toy-${tags}-new-dtags)
  target_link_libraries(toy-${tags}-new-dtags PRIVATE toy_workloads altered_driver pace1 clgate::main)
  target_link_options(toy-${tags}-new-dtags PRIVATE LINKER:--${tags}-new-dtags LINKER:-rpath,./lib)
endforeach()

clgate_add_suite(library-suite
  SOURCES library_suite.cpp KERNELS increment.cl step.h LIBRARIES altered_driver)

add_executable(plain-benchmark plain_benchmark.cpp)
target_link_libraries(plain-benchmark PRIVATE benchmark::benchmark)

foreach(word Event Throttle)
  add_library(nvml-${word} MODULE nvml.cpp)
  target_compile_definitions(nvml-${word} PRIVATE GET_CLOCK_REASONS=nvmlDeviceGetCurrentClocks${word}Reasons)
  set_target_properties(nvml-${word} PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY nvml-${word})
endforeach()

add_executable(many-cases many_cases.cpp)
target_link_libraries(many-cases PRIVATE benchmark::benchmark)

add_custom_target(test_doubles
  DEPENDS altered-bench fault-layer timer-layer library-suite pace2
    toy-enable-new-dtags toy-disable-new-dtags plain-benchmark many-cases nvml-Event nvml-Throttle)

add_library(extension-driver MODULE extension_driver.cpp)
target_include_directories(extension-driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(extension-driver PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_1_APIS)
target_link_libraries(extension-driver PRIVATE ${CMAKE_DL_LIBS})

add_library(full-disk MODULE full_disk.cpp)
add_dependencies(test_doubles extension-driver full-disk)
