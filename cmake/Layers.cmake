# clgate_add_layer(LIBRARY FOLDER [USES FOLDER...] SOURCES FILE...)
#
# Makes a folder below the current one into the target LIBRARY_FOLDER, whose sources are compiled as
# part of LIBRARY. A layer may include only the layers that it USES. Those must be declared before
# it, so no cycle can form.
function(clgate_add_layer library folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "USES;SOURCES")
  foreach(used IN LISTS layer_USES)
    if(NOT TARGET ${library}_${used})
      message(FATAL_ERROR "The layer ${folder} uses ${used}, which is not declared before it")
    endif()
  endforeach()

  file(RELATIVE_PATH parent ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  file(GLOB files ${folder}/*.cpp ${folder}/*.hpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} lines REGEX "^#include \"(gate|fixtures)/")
    list(JOIN layer_USES | others)
    list(FILTER lines EXCLUDE REGEX "\"${parent}/(${folder}|${others})/")
    if(lines)
      message(SEND_ERROR "${file} includes a layer that ${folder} does not use: ${lines}")
    endif()
  endforeach()

  list(TRANSFORM layer_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/)
  add_library(${library}_${folder} INTERFACE)
  target_sources(${library}_${folder} INTERFACE ${layer_SOURCES})
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:${library}_${folder}>)
endfunction()
