# clgate_add_suite(NAME SOURCES file... [KERNELS file...] [LIBRARIES library...])
#
# Builds the suite NAME with its kernels and their headers embedded, and adds the test NAME.check,
# which runs and checks the smoke preset's cases once.
function(clgate_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "SOURCES;KERNELS;LIBRARIES")
  if(suite_UNPARSED_ARGUMENTS OR NOT suite_SOURCES)
    message(FATAL_ERROR "Write: clgate_add_suite(NAME SOURCES ... [KERNELS ...] [LIBRARIES ...])")
  endif()
  add_executable(${name} ${suite_SOURCES})
  target_link_libraries(${name} PRIVATE clgate::main ${suite_LIBRARIES})
  if(suite_KERNELS)
    clgate_embed_kernels(${name} ${suite_KERNELS})
  endif()
  add_test(NAME ${name}.check COMMAND ${name} --preset smoke --benchmark_dry_run)
endfunction()

# clgate_add_gate(SUITE [BASELINES folder | BASE_REV revision | MERGE_BASE branch]
#                 [RECORD] [CHANGED_ONLY] [OPTIONS flag...] [SUITE_OPTIONS flag...])
#
# SUITE is a target, a workload file or a folder of them. Adds the test NAME.gate, which checks it
# against this machine's baseline, and the target NAME-accept, which saves that baseline. With a
# revision or a branch, the test gates against that, and there is no baseline. With RECORD, SUITE is
# any OpenCL program, and SUITE_OPTIONS are its arguments. With CHANGED_ONLY, cases that are
# identical on both sides are not run.
function(clgate_add_gate suite)
  cmake_parse_arguments(PARSE_ARGV 1 gate "RECORD;CHANGED_ONLY" "BASELINES;BASE_REV;MERGE_BASE" "OPTIONS;SUITE_OPTIONS")
  if(gate_UNPARSED_ARGUMENTS OR gate_KEYWORDS_MISSING_VALUES MATCHES "BASE_REV|MERGE_BASE"
      OR (gate_BASELINES AND (DEFINED gate_BASE_REV OR DEFINED gate_MERGE_BASE)))
    message(FATAL_ERROR "Write: clgate_add_gate(SUITE "
      "[BASELINES folder | BASE_REV revision | MERGE_BASE branch] [RECORD] [CHANGED_ONLY] "
      "[OPTIONS ...] [SUITE_OPTIONS ...])")
  endif()
  set(base_build "")
  set(is_built "")
  set(record "")
  if(gate_RECORD OR "--record" IN_LIST gate_OPTIONS)
    set(record --record)
  endif()
  if(gate_CHANGED_ONLY)
    list(APPEND gate_OPTIONS --changed-only)
  endif()
  if(TARGET ${suite})
    set(name ${suite})
    set(suite $<TARGET_FILE:${suite}>)
    _clgate_base_build(${name} base_build)
    # Building the target NAME-accept builds the suite first.
    set(is_built --build true)
  else()
    cmake_path(GET suite STEM name)
    cmake_path(ABSOLUTE_PATH suite)
  endif()

  if(DEFINED gate_BASE_REV)
    set(words gate --base-rev "${gate_BASE_REV}" --suite "${suite}")
  elseif(DEFINED gate_MERGE_BASE)
    set(words gate --merge-base "${gate_MERGE_BASE}" --suite "${suite}")
  else()
    if(NOT gate_BASELINES)
      set(gate_BASELINES results/baselines/${name}) # a folder holds one suite's
    endif()
    set(words baseline check "${suite}" --baselines "${gate_BASELINES}")
    add_custom_target(${name}-accept WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMAND $<TARGET_FILE:clgate::clgate> baseline save "${suite}" --baselines "${gate_BASELINES}"
        ${is_built} ${record} -- ${gate_SUITE_OPTIONS}
      USES_TERMINAL VERBATIM)
  endif()
  add_test(NAME ${name}.gate WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND $<TARGET_FILE:clgate::clgate> ${words} ${base_build} ${record} ${gate_OPTIONS}
      -- ${gate_SUITE_OPTIONS})
  # Undecided fails, unless --undecided warn lets it pass, and then it is no green test either.
  set_tests_properties(${name}.gate PROPERTIES LABELS perf RUN_SERIAL ON
    SKIP_REGULAR_EXPRESSION "(^|\n)warning: the verdict is undecided, and passes only")
  if(TARGET clgate)
    set_target_properties(clgate PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
endfunction()

# Sets `flags` to those with which clgate builds `target`, here and in a base's checkout. ctest
# builds nothing itself, and a stale binary would hide the edit.
function(_clgate_base_build target flags)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}-base-$<CONFIG>.cmake")
  file(RELATIVE_PATH top "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}")
  file(GENERATE OUTPUT "${script}" CONTENT "\
set(target [[${target}]])
set(config [[$<CONFIG>]])
set(program [[$<TARGET_FILE:${target}>]])
set(source_folder [[${CMAKE_SOURCE_DIR}]])
set(build_folder [[${CMAKE_BINARY_DIR}]])
set(generator [[${CMAKE_GENERATOR}]])
set(fetched_clgate [[${clgate_SOURCE_DIR}]])
cmake_path(SET base_source NORMALIZE \"\${CMAKE_CURRENT_SOURCE_DIR}/${top}\")
include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/BuildBase.cmake]])
")
  string(REPLACE "'" "'\\''" quoted_script "${script}")
  string(REPLACE "'" "'\\''" quoted_cmake "${CMAKE_COMMAND}")
  string(REPLACE "'" "'\\''" quoted_folder "${CMAKE_BINARY_DIR}")
  set(${flags} --build "'${quoted_cmake}' --build '${quoted_folder}' --config '$<CONFIG>' --target ${target}"
    --base-build "'${quoted_cmake}' -P '${quoted_script}'"
    --base-suite .clgate-base/suite/${target} PARENT_SCOPE)
endfunction()
