add_library(clgate_io STATIC
  arguments.cpp
  descriptor.cpp
  file.cpp
  json_edit.cpp
  json_node.cpp
  json_text.cpp
  mapped_file.cpp
  pattern.cpp
  progress.cpp
  quantile.cpp
  quantity.cpp
  ranking.cpp
  sparse_file.cpp
  text.cpp)
target_include_directories(clgate_io PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(clgate_io PUBLIC cxx_std_20)
target_link_libraries(clgate_io PUBLIC fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
