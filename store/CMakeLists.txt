# The recorder takes these objects too, so they have no sanitizer.
foreach(kind Plain Avx2)
  add_library(clgate_hash_${kind} OBJECT blob_hash.cpp)
  target_include_directories(clgate_hash_${kind} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(clgate_hash_${kind} SYSTEM PRIVATE ${CLGATE_XXHASH_FOLDER})
  target_compile_definitions(clgate_hash_${kind} PRIVATE CLGATE_BLOB_HASH=${kind}BlobHash)
  target_compile_features(clgate_hash_${kind} PRIVATE cxx_std_20)
  target_compile_options(clgate_hash_${kind} PRIVATE -fno-sanitize=all -fno-lto)
  set_target_properties(clgate_hash_${kind} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endforeach()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(clgate_hash_Avx2 PRIVATE -mavx2)
endif()

add_library(clgate_store STATIC
  $<TARGET_OBJECTS:clgate_hash_Plain>
  $<TARGET_OBJECTS:clgate_hash_Avx2>
  blob_name.cpp
  flow.cpp
  flow_format.cpp
  redaction.cpp
  upgrade.cpp)
target_link_libraries(clgate_store PUBLIC clgate_protocol)
