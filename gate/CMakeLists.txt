add_library(clgate_gate STATIC
  baselines/baseline_file.cpp
  baselines/bases.cpp
  baselines/check.cpp
  baselines/kept_suite.cpp
  baselines/origin.cpp
  baselines/project_files.cpp
  baselines/rebuilt_base.cpp
  baselines/recovery.cpp
  baselines/save.cpp
  commands/advice.cpp
  commands/baseline.cpp
  commands/bisect.cpp
  commands/calibrate.cpp
  commands/check.cpp
  commands/command_line.cpp
  commands/compare.cpp
  commands/filing.cpp
  commands/gate.cpp
  commands/history.cpp
  commands/merge.cpp
  commands/options.cpp
  commands/record.cpp
  commands/report.cpp
  commands/run.cpp
  commands/tune.cpp
  git/repository.cpp
  git/separate_builds.cpp
  git/source_state.cpp
  git/stale_build.cpp
  git/submodules.cpp
  git/worktree.cpp
  history/action_data.cpp
  history/action_names.cpp
  history/changes.cpp
  history/date.cpp
  history/history.cpp
  history/news.cpp
  history/run.cpp
  history/run_file.cpp
  history/unit.cpp
  live/buffer_names.cpp
  live/explain.cpp
  live/forecast.cpp
  live/identical_cases.cpp
  live/inspection.cpp
  live/live_gate.cpp
  live/pinning.cpp
  live/process_rounds.cpp
  live/recorded_sides.cpp
  live/renamed_cases.cpp
  live/suite_rounds.cpp
  live/total_rounds.cpp
  live/turn_limit.cpp
  live/turn_rounds.cpp
  live/turns.cpp
  live/worker.cpp
  live/worker_pair.cpp
  outputs/change_list.cpp
  outputs/junit.cpp
  outputs/markdown.cpp
  outputs/phrases.cpp
  outputs/table_text.cpp
  outputs/terminal.cpp
  outputs/tuning_outputs.cpp
  outputs/verdict_json.cpp
  recording/alignment.cpp
  recording/atomics.cpp
  recording/collect.cpp
  recording/counterpart.cpp
  recording/data.cpp
  recording/escapes.cpp
  recording/program_run.cpp
  recording/rebase.cpp
  recording/record.cpp
  recording/recording.cpp
  recording/recording_folder.cpp
  recording/replayer.cpp
  recording/result.cpp
  recording/sample_pairs.cpp
  recording/thinning.cpp
  recording/totals.cpp
  recording/trial.cpp
  recording/use_pairs.cpp
  recording/variation.cpp
  recording/workload_text.cpp
  report/csv.cpp
  report/html.cpp
  results/result_json.cpp
  results/results.cpp
  results/rows.cpp
  results/setup.cpp
  statistics/course.cpp
  statistics/levels.cpp
  statistics/pooled_interval.cpp
  statistics/power.cpp
  statistics/sign_test.cpp
  statistics/step_places.cpp
  statistics/transition_fit.cpp
  statistics/trend.cpp
  suites/affinity.cpp
  suites/captured_output.cpp
  suites/child.cpp
  suites/descendants.cpp
  suites/device_lock.cpp
  suites/first_dialect.cpp
  suites/interrupt.cpp
  suites/libraries.cpp
  suites/listing.cpp
  suites/loaded_files.cpp
  suites/measurement.cpp
  suites/preload.cpp
  suites/standard_input.cpp
  suites/suite.cpp
  suites/supervisor.cpp
  suites/worker_process.cpp
  tune/agreement.cpp
  tune/entrants.cpp
  tune/race.cpp
  tune/size_race.cpp
  tune/sizes.cpp
  tune/standings.cpp
  tune/tuning.cpp
  verdict/case_judge.cpp
  verdict/case_rules.cpp
  verdict/config.cpp
  verdict/counts.cpp
  verdict/live_judge.cpp
  verdict/merge.cpp
  verdict/metric.cpp
  verdict/pairing.cpp
  verdict/policy.cpp
  verdict/source_change.cpp
  verdict/stored.cpp
  verdict/ticks.cpp
  verdict/verdict.cpp
  verdict/why.cpp
  verdict/work.cpp)
target_link_libraries(clgate_gate PUBLIC clgate_store PRIVATE Boost::headers CLI11::CLI11)
target_compile_definitions(clgate_gate PRIVATE CLGATE_VERSION="${PROJECT_VERSION}")

include(report/Page.cmake)
target_include_directories(clgate_gate PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_compile_options(clgate_gate PRIVATE -Wno-overlength-strings)

# clgate carries the libraries that it preloads, so that no installation can lose them.
add_subdirectory(preload)
add_dependencies(clgate_gate clgate_file_log clgate_recorder)
set(file_log ${CMAKE_CURRENT_BINARY_DIR}/preload/clgate_file_log.so)
set(recorder ${PROJECT_BINARY_DIR}/recorder/clgate_recorder.so)
set_source_files_properties(suites/preload.cpp PROPERTIES
  COMPILE_DEFINITIONS "FILE_LOG_LIBRARY=\"${file_log}\";RECORDER_LIBRARY=\"${recorder}\""
  COMPILE_OPTIONS -fno-lto OBJECT_DEPENDS "${file_log};${recorder}")

# It links no OpenCL, so that it runs on any machine and outlives a crashing driver.
add_executable(clgate commands/main.cpp)
add_executable(clgate::clgate ALIAS clgate)
target_link_libraries(clgate PRIVATE clgate_gate)
