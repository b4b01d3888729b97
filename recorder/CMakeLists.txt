add_library(clgate_recorder MODULE
  boxes.cpp
  capture.cpp
  copy_hooks.cpp
  device_hasher.cpp
  drivers.cpp
  entry.cpp
  extensions.cpp
  flow_log.cpp
  host_arrays.cpp
  late_hooks.cpp
  launch_hooks.cpp
  launch_step.cpp
  memory_hooks.cpp
  memory_use.cpp
  memory_watch.cpp
  part_reader.cpp
  program_files.cpp
  program_hooks.cpp
  queue_hooks.cpp
  recorder.cpp
  snapshot.cpp
  stamp_hooks.cpp
  store.cpp
  trace_hooks.cpp
  trace_log.cpp
  transfer_hooks.cpp
  usm.cpp
  wait_hooks.cpp
  $<TARGET_OBJECTS:clgate_hash_Plain>
  $<TARGET_OBJECTS:clgate_hash_Avx2>
  ../clc/lexer.cpp
  ../store/blob_name.cpp
  ../store/flow_format.cpp)
target_include_directories(clgate_recorder PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_features(clgate_recorder PRIVATE cxx_std_20)
target_compile_definitions(clgate_recorder PRIVATE CL_TARGET_OPENCL_VERSION=300 JSON_NO_IO)
target_compile_options(clgate_recorder PRIVATE -fno-sanitize=all -fno-lto)
# These keep a timed run's hooks short. The library is always preloaded.
target_compile_options(clgate_recorder PRIVATE -fno-semantic-interposition -ftls-model=initial-exec)
# Its dlsym must end in a tail call, in every kind of build.
set_source_files_properties(entry.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-O2;-foptimize-sibling-calls")
# It goes into other people's programs, which may have a C++ runtime of their own. So it hides its
# own, and exports one function.
target_link_options(clgate_recorder PRIVATE -fno-sanitize=all -static-libstdc++ -s
  LINKER:--gc-sections LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(clgate_recorder PRIVATE Boost::headers nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# One path for every configuration, which clgate's own build can name.
set_target_properties(clgate_recorder PROPERTIES PREFIX "" EXCLUDE_FROM_ALL ON
  CXX_VISIBILITY_PRESET default INTERPROCEDURAL_OPTIMIZATION OFF
  LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}> DEBUG_POSTFIX "")
