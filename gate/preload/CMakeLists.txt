add_library(clgate_file_log MODULE entries.cpp file_log.cpp probes.cpp)
target_include_directories(clgate_file_log PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_features(clgate_file_log PRIVATE cxx_std_20)
# It goes into other people's programs, so it may need no runtime but the C library.
target_compile_options(clgate_file_log PRIVATE -fno-exceptions -fno-threadsafe-statics
  -fno-sanitize=all -fno-lto -U_GLIBCXX_ASSERTIONS)
target_link_options(clgate_file_log PRIVATE -fno-sanitize=all LINKER:--as-needed)
foreach(alias open64=open __open_2=open __open64_2=open openat64=openat __openat_2=openat
    __openat64_2=openat fopen64=fopen stat64=stat fstatat64=fstatat)
  target_link_options(clgate_file_log PRIVATE LINKER:--defsym=${alias})
endforeach()
target_link_libraries(clgate_file_log PRIVATE ${CMAKE_DL_LIBS})
# One path for every configuration, which clgate's own build can name.
set_target_properties(clgate_file_log PROPERTIES PREFIX "" UNITY_BUILD OFF EXCLUDE_FROM_ALL ON
  CXX_VISIBILITY_PRESET default INTERPROCEDURAL_OPTIMIZATION OFF
  LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}> DEBUG_POSTFIX "")
