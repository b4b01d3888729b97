# Builds `target` in the checkout `base_source`, as the user has configured it in `build_folder`, and
# links .clgate-base/suite/TARGET to it. A script that clgate_add_gate writes sets those variables.
cmake_minimum_required(VERSION 3.25)
set(work "${CMAKE_CURRENT_SOURCE_DIR}/.clgate-base")
string(REGEX REPLACE "/$" "" base_source "${base_source}")

# Sets PREFIX_NAME and PREFIX_NAME_type for each setting of a build, and PREFIX to the names.
function(read_settings folder prefix)
  file(STRINGS "${folder}/CMakeCache.txt" lines ENCODING UTF-8
    REGEX "^[-+.A-Za-z0-9_]+:(BOOL|STRING|PATH|FILEPATH|UNINITIALIZED)=")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "^([^:]+):([A-Z]+)=(.*)$" line "${line}")
    list(APPEND names ${CMAKE_MATCH_1})
    set(${prefix}_${CMAKE_MATCH_1}_type ${CMAKE_MATCH_2} PARENT_SCOPE)
    set(${prefix}_${CMAKE_MATCH_1} "${CMAKE_MATCH_3}" PARENT_SCOPE)
  endforeach()
  set(${prefix} ${names} PARENT_SCOPE)
endfunction()

# Configures `source` with the user's settings of these names. A path into the working tree would
# give the base today's files, so it becomes the base's own, where that has one.
function(configure source folder names)
  set(settings "")
  foreach(name IN LISTS names)
    set(value "${own_${name}}")
    string(FIND "${value}/" "${build_folder}/" in_build)
    string(REPLACE "${source_folder}" "${source}" moved "${value}")
    if(NOT own_${name}_type MATCHES "PATH" OR EXISTS "${moved}")
      set(value "${moved}")
    endif()
    string(REPLACE UNINITIALIZED STRING type ${own_${name}_type})
    # What the user's build has made for itself, the base's makes too.
    if(NOT in_build EQUAL 0)
      string(APPEND settings "set(${name} [==[${value}]==] CACHE ${type} \"\")\n")
    endif()
  endforeach()
  if(fetched_clgate)
    string(APPEND settings "set(FETCHCONTENT_SOURCE_DIR_CLGATE [==[${fetched_clgate}]==] CACHE PATH \"\" FORCE)\n")
  endif()
  file(WRITE "${folder}.cmake" "${settings}")
  execute_process(COMMAND ${CMAKE_COMMAND} -S "${source}" -B "${folder}" -G "${generator}" -C "${folder}.cmake"
    --log-level=WARNING -Wno-dev ${ARGN})
endfunction()

# The cache does not tell the user's choices from the project's defaults, and a changed default is
# part of the change. So the working tree is configured once more, with the tools alone.
read_settings("${build_folder}" own)
set(chosen "")
foreach(name IN LISTS own)
  if(name MATCHES "^CMAKE_(.*_COMPILER|MAKE_PROGRAM|TOOLCHAIN_FILE|PREFIX_PATH)$|^FETCHCONTENT_|_(DIR|ROOT)$"
      OR own_${name}_type STREQUAL "UNINITIALIZED")
    list(APPEND chosen ${name})
  endif()
endforeach()
configure("${source_folder}" "${work}/defaults" "${chosen}" OUTPUT_QUIET ERROR_QUIET)
read_settings("${work}/defaults" default)
foreach(name IN LISTS own)
  if(NOT DEFINED default_${name} OR NOT own_${name} STREQUAL default_${name})
    list(APPEND chosen ${name})
  endif()
endforeach()
list(REMOVE_DUPLICATES chosen)

configure("${base_source}" "${work}/build" "${chosen}" COMMAND_ERROR_IS_FATAL ANY)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
if(config)
  set(config --config ${config})
endif()
execute_process(COMMAND ${CMAKE_COMMAND} --build "${work}/build" --target ${target} --parallel ${cores} ${config}
  COMMAND_ERROR_IS_FATAL ANY)

cmake_path(IS_PREFIX build_folder "${program}" is_in_build)
if(is_in_build)
  string(REPLACE "${build_folder}" "${work}/build" program "${program}")
else()
  cmake_path(IS_PREFIX source_folder "${program}" is_in_source)
  if(NOT is_in_source)
    message(FATAL_ERROR "${program} is outside the project, where a base cannot have its own")
  endif()
  string(REPLACE "${source_folder}" "${base_source}" program "${program}")
endif()
file(MAKE_DIRECTORY "${work}/suite")
file(CREATE_LINK "${program}" "${work}/suite/${target}" SYMBOLIC)
