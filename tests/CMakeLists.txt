find_package(GTest 1.11 CONFIG REQUIRED)
include(GoogleTest)
enable_language(C)
add_subdirectory(doubles)
add_subdirectory(fuzz)
add_subdirectory(programs)
add_subdirectory(generated)

add_executable(clgate_tests
  bench/checks_test.cpp
  bench/devices_test.cpp
  bench/flags_test.cpp
  bench/library_test.cpp
  bench/oclgrind_test.cpp
  bench/results_test.cpp
  bench/workloads_test.cpp
  commands/advice_test.cpp
  commands/baseline_test.cpp
  commands/compare_test.cpp
  commands/config_test.cpp
  commands/foreign_files_test.cpp
  commands/formats_test.cpp
  commands/fresh_clone_test.cpp
  commands/gate_test.cpp
  commands/loaded_files_test.cpp
  commands/outputs_test.cpp
  commands/plain_programs_test.cpp
  commands/privacy_test.cpp
  commands/revisions_test.cpp
  commands/run_test.cpp
  commands/shards_test.cpp
  commands/spacer_test.cpp
  commands/true_base_test.cpp
  commands/tune_test.cpp
  faults/calls_test.cpp
  faults/clock_test.cpp
  faults/coarse_timer_test.cpp
  faults/crash_test.cpp
  faults/driver_test.cpp
  faults/host_test.cpp
  faults/input_test.cpp
  faults/lost_files_test.cpp
  history/ci_test.cpp
  history/import_test.cpp
  history/report_test.cpp
  history/steps_test.cpp
  history/store_test.cpp
  package/package_test.cpp
  recording/accept_test.cpp
  recording/commands_test.cpp
  recording/gate_test.cpp
  recording/host_edits_test.cpp
  recording/processes_test.cpp
  recording/record_test.cpp
  recording/result_test.cpp
  recording/rounding_test.cpp
  recording/time_test.cpp
  remote/faults_test.cpp
  remote/gate_test.cpp
  remote/suite_files_test.cpp
  remote/transfer_test.cpp
  support/sandbox.cpp
  unit/advised_commands_test.cpp
  unit/affinity_test.cpp
  unit/alignment_test.cpp
  unit/baseline_rules_test.cpp
  unit/case_name_test.cpp
  unit/counts_test.cpp
  unit/date_test.cpp
  unit/download_match_test.cpp
  unit/expected_data_test.cpp
  unit/fill_pieces_test.cpp
  unit/forecast_test.cpp
  unit/hash_test.cpp
  unit/includes_test.cpp
  unit/java_random_test.cpp
  unit/json_edit_test.cpp
  unit/lexer_test.cpp
  unit/merge_test.cpp
  unit/numpy_array_test.cpp
  unit/printed_figure_test.cpp
  unit/properties_test.cpp
  unit/quantity_test.cpp
  unit/launch_rows_test.cpp
  unit/launch_sampling_test.cpp
  unit/ranking_test.cpp
  unit/recorded_noise_test.cpp
  unit/result_types_test.cpp
  unit/same_code_test.cpp
  unit/sampling_test.cpp
  unit/scheduling_test.cpp
  unit/setup_test.cpp
  unit/sign_test_test.cpp
  unit/source_reading_test.cpp
  unit/standings_test.cpp
  unit/stored_statistics_test.cpp
  unit/time_causes_test.cpp
  unit/trend_test.cpp
  unit/tuning_outputs_test.cpp
  unit/turn_limit_test.cpp
  unit/turns_test.cpp
  unit/upgrade_test.cpp
  unit/used_types_test.cpp
  unit/whole_time_test.cpp
  workload_files/answers_test.cpp
  workload_files/base_check_test.cpp
  workload_files/format_test.cpp
  workload_files/further_figures_test.cpp
  workload_files/gates_test.cpp
  workload_files/identical_test.cpp
  workload_files/implied_check_test.cpp
  workload_files/kernels_test.cpp
  workload_files/mistakes_test.cpp
  workload_files/refactors_test.cpp
  workload_files/starter_test.cpp
  workload_files/why_test.cpp)
target_sources(clgate_tests PRIVATE ${PROJECT_SOURCE_DIR}/recorder/memory_use.cpp)
target_link_libraries(clgate_tests PRIVATE clgate_gate clgate::fixtures clgate_workload_files GTest::gmock_main)
target_compile_options(clgate_tests PRIVATE -O0)  # it builds three times as fast

# This one judges a million scripted rounds, so it is optimized.
add_executable(clgate_promise_tests unit/promise_test.cpp)
target_link_libraries(clgate_promise_tests PRIVATE clgate_gate GTest::gmock_main)
gtest_discover_tests(clgate_promise_tests)

find_program(CLGATE_OCLGRIND oclgrind)
find_file(CLGATE_COMPARE_PY compare.py PATH_SUFFIXES share/benchmark share/googlebenchmark/tools)
set(CLGATE_FOREIGN_RESULTS ${PROJECT_SOURCE_DIR}/../shared/data/results CACHE PATH
  "Google Benchmark files that other projects wrote; their tests are skipped without it")
set(CLGATE_FOREIGN_HISTORY ${PROJECT_SOURCE_DIR}/../shared/data/history CACHE PATH
  "Other projects' performance histories; their tests are skipped without it")
target_compile_definitions(clgate_tests PRIVATE
  FOREIGN_HISTORY="${CLGATE_FOREIGN_HISTORY}"
  OCLGRIND="${CLGATE_OCLGRIND}"
  COMPARE_PY="${CLGATE_COMPARE_PY}"
  FOREIGN_RESULTS="${CLGATE_FOREIGN_RESULTS}"
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  PROGRAM_FOLDER="$<TARGET_FILE_DIR:clgate>"
  TEST_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(clgate_tests clgate clgate-bench square test_doubles)
# Each of these runs several whole gates: ctest --preset long.
set(long_tests Advice.*:BaseCheck.*:Crashes.*:IdenticalCases.*:FreshClone.*:OnAnotherMachine.*:RecordedAcceptance.*:RecordedGate.*:RecordedResult.*:RecordedRounding.*:RecordedSuite.*:RecordedTime.*:RegressionExamples.*)
gtest_discover_tests(clgate_tests NO_PRETTY_VALUES TEST_FILTER -Package.*:${long_tests} PROPERTIES TIMEOUT 240)
gtest_discover_tests(clgate_tests TEST_FILTER ${long_tests} PROPERTIES LABELS long TIMEOUT 240)
# These compile users' projects, and clgate itself a second time: ctest --preset package.
gtest_discover_tests(clgate_tests TEST_FILTER Package.* PROPERTIES LABELS package TIMEOUT 600)

if(TARGET clgate-peers)
  add_test(NAME peers COMMAND clgate-peers --device cpu --preset smoke --benchmark_filter=clblast|bare_loop)
  set_tests_properties(peers PROPERTIES FAIL_REGULAR_EXPRESSION "unchecked|skipped:")
endif()

find_program(CLGATE_NODE node)
find_program(CLGATE_CHROMIUM NAMES chromium chromium-browser google-chrome)
foreach(part page verdict history)
  add_test(NAME report_${part} COMMAND ${CLGATE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/report/${part}_test.js)
  set_tests_properties(report_${part} PROPERTIES TIMEOUT 240
    ENVIRONMENT "CLGATE=$<TARGET_FILE:clgate>;CHROMIUM=${CLGATE_CHROMIUM}")
  if(NOT (CLGATE_NODE AND CLGATE_CHROMIUM AND CLGATE_CHART_JS
      AND EXISTS ${PROJECT_SOURCE_DIR}/node_modules/playwright-core))
    set_tests_properties(report_${part} PROPERTIES DISABLED ON)
  endif()
endforeach()
if(CLGATE_NODE)
  add_test(NAME pull_request_comment COMMAND ${CLGATE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/history/comment_test.js)
endif()

# It measures, so plain ctest leaves it out: ctest --preset perf.
add_test(NAME baseline CONFIGURATIONS Perf WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND clgate baseline check $<TARGET_FILE:clgate-bench> --build "scripts/build clgate-bench"
    --base-suite build/bin/clgate-bench -- --preset quick)
set_tests_properties(baseline PROPERTIES LABELS perf RUN_SERIAL ON)
