add_library(clgate_protocol STATIC
  case_facts.cpp
  case_name.cpp
  channel.cpp
  element_type.cpp
  exit_code.cpp
  hash.cpp
  installed_drivers.cpp
  kernel_facts.cpp
  messages.cpp
  problem.cpp
  result_format.cpp
  selection.cpp
  struct_type.cpp)
target_include_directories(clgate_protocol SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})  # for its halves
target_compile_definitions(clgate_protocol PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clgate_protocol PUBLIC clgate_clc clgate_io)
