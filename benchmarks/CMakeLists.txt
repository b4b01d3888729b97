# An object library, because nothing refers to a Registration: an archive's would be dropped.
add_library(clgate_workloads OBJECT
  multiply.cpp
  multiply_stream.cpp
  saxpy.cpp
  vecmat.cpp
  seed_search.cpp
  slices.cpp
  program.cpp
  peak_memory.cpp
  peak_compute.cpp
  seed_query.cpp
  thread_team.cpp)
# These are the files that people edit and copy, so each keeps its names and its build to itself.
set_target_properties(clgate_workloads PROPERTIES UNITY_BUILD OFF)
target_link_libraries(clgate_workloads PUBLIC clgate::fixtures PRIVATE fmt::fmt clgate_protocol)

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl)
clgate_embed_kernels(clgate_workloads ${kernels})

add_executable(clgate-bench)
target_link_libraries(clgate-bench PRIVATE clgate_workloads clgate_bench_main clgate_watched_releases)

find_package(CLBlast QUIET)
if(CLBlast_FOUND AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(peers)
  add_subdirectory(programs)
endif()
