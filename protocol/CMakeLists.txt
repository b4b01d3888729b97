add_library(clgate_protocol STATIC
  case_facts.cpp
  case_name.cpp
  channel.cpp
  exit_code.cpp
  hash.cpp
  installed_drivers.cpp
  kernel_facts.cpp
  messages.cpp
  problem.cpp
  result_format.cpp
  selection.cpp)
target_link_libraries(clgate_protocol PUBLIC clgate_clc clgate_io)
