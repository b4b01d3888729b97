add_library(clgate_store STATIC
  blob_name.cpp
  flow.cpp
  flow_format.cpp
  redaction.cpp
  upgrade.cpp)
target_include_directories(clgate_store SYSTEM PRIVATE ${CLGATE_XXHASH_FOLDER})
target_link_libraries(clgate_store PUBLIC clgate_protocol)
