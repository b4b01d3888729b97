add_library(clgate_gate STATIC)
clgate_add_layer(clgate_gate preload)
clgate_add_layer(clgate_gate results
  SOURCES result_json.cpp results.cpp rows.cpp setup.cpp)
clgate_add_layer(clgate_gate statistics
  SOURCES course.cpp levels.cpp pooled_interval.cpp power.cpp sign_test.cpp step_places.cpp
    transition_fit.cpp trend.cpp)
clgate_add_layer(clgate_gate model
  USES results statistics
  SOURCES metric.cpp pairing.cpp policy.cpp printed_figure.cpp ticks.cpp verdict.cpp work.cpp)
clgate_add_layer(clgate_gate judge
  USES results statistics model
  SOURCES baseline_rules.cpp case_judge.cpp case_rules.cpp launch_rows.cpp live_judge.cpp
    machine_verdicts.cpp merge.cpp program_rules.cpp source_change.cpp stored.cpp whole_time.cpp why.cpp)
clgate_add_layer(clgate_gate suites
  USES preload results model
  SOURCES affinity.cpp captured_output.cpp child.cpp descendants.cpp device_lock.cpp elf_file.cpp
    forked_process.cpp interrupt.cpp libraries.cpp listing.cpp loaded_files.cpp pinning.cpp preload.cpp scheduling.cpp standard_input.cpp suite.cpp
    supervisor.cpp worker.cpp worker_pair.cpp)
clgate_add_layer(clgate_gate recording
  USES results model suites
  SOURCES collect.cpp data.cpp escapes.cpp expected_data.cpp identity.cpp process_folder.cpp
    program_output.cpp program_run.cpp record.cpp recording.cpp recording_folder.cpp replayer.cpp rounding_noise.cpp
    source_facts.cpp thinning.cpp totals.cpp trial.cpp value_layout.cpp variation.cpp
    workload_text.cpp)
clgate_add_layer(clgate_gate timing
  USES model suites recording
  SOURCES breakdown.cpp call_sites.cpp fixed_time.cpp time_causes.cpp timed_run.cpp timeline.cpp
    timeline_views.cpp)
clgate_add_layer(clgate_gate align
  USES model recording
  SOURCES alignment.cpp command_links.cpp command_text.cpp commands_replay.cpp compared_runs.cpp counterpart.cpp
    dataflow.cpp dataflow_tracer.cpp divergence.cpp download_match.cpp download_order.cpp host_doubts.cpp
    launch_pairs.cpp launch_trials.cpp lost_data.cpp memory_types.cpp
    randomness.cpp result.cpp result_checks.cpp result_comparer.cpp result_matcher.cpp result_text.cpp
    sample_pairs.cpp stated_types.cpp
    unchecked_kernels.cpp unwritten_memory.cpp use_pairs.cpp)
clgate_add_layer(clgate_gate git
  USES suites recording
  SOURCES project_files.cpp repository.cpp separate_builds.cpp source_state.cpp stale_build.cpp submodules.cpp
    worktree.cpp)
clgate_add_layer(clgate_gate plan
  USES model suites recording timing align git
  SOURCES config.cpp identical_cases.cpp lost_waits.cpp planned_gate.cpp recorded_sides.cpp
    renamed_cases.cpp self_tuning.cpp timed_cases.cpp)
clgate_add_layer(clgate_gate measure
  USES results statistics model judge suites recording timing git
  SOURCES buffer_names.cpp forecast.cpp identical_rounds.cpp inspection.cpp measurement.cpp
    process_rounds.cpp program_rounds.cpp suite_rounds.cpp total_rounds.cpp turn_limit.cpp
    turn_rounds.cpp turns.cpp vectorizer_remarks.cpp)
clgate_add_layer(clgate_gate live
  USES statistics model judge suites recording timing git plan measure
  SOURCES explain.cpp explain_program.cpp live_gate.cpp local_gate.cpp source_finder.cpp)
clgate_add_layer(clgate_gate tune
  USES results statistics model suites recording measure
  SOURCES agreement.cpp axis_effects.cpp entrants.cpp race.cpp size_race.cpp sizes.cpp
    standings.cpp tuning.cpp)
clgate_add_layer(clgate_gate remote
  USES preload judge suites recording git measure live tune
  SOURCES agent.cpp agent_home.cpp agent_work.cpp arrived_suites.cpp chunk_cache.cpp chunks.cpp
    frames.cpp link.cpp machines.cpp messages.cpp mirror.cpp named_paths.cpp remote_gate.cpp remote_machine.cpp
    sent_files.cpp session.cpp start_agent.cpp suite_files.cpp used_files.cpp)
clgate_add_layer(clgate_gate history
  USES results statistics model judge
  SOURCES action_data.cpp action_names.cpp changes.cpp date.cpp history.cpp news.cpp run.cpp
    run_file.cpp unit.cpp)
clgate_add_layer(clgate_gate outputs
  USES results statistics model tune history
  SOURCES change_list.cpp junit.cpp markdown.cpp phrases.cpp table_text.cpp terminal.cpp
    tuning_outputs.cpp tuning_terminal.cpp verdict_json.cpp)
clgate_add_layer(clgate_gate report
  USES model tune history outputs
  SOURCES csv.cpp html.cpp)
clgate_add_layer(clgate_gate baselines
  USES preload results model judge suites recording git plan measure live remote outputs
  SOURCES baseline_file.cpp bases.cpp check.cpp kept_program.cpp kept_suite.cpp origin.cpp
    rebuilt_base.cpp recovery.cpp save.cpp)
clgate_add_layer(clgate_gate commands
  USES statistics model judge suites recording git plan measure live tune remote history outputs
    report baselines
  SOURCES accept.cpp advice.cpp agent.cpp baseline.cpp bisect.cpp calibrate.cpp check.cpp command_line.cpp
    compare.cpp filing.cpp gate.cpp history.cpp machine_options.cpp merge.cpp options.cpp record.cpp report.cpp run.cpp
    tune.cpp verdict_outputs.cpp)
target_link_libraries(clgate_gate PUBLIC clgate_store Boost::headers PRIVATE CLI11::CLI11 ZLIB::ZLIB)
target_compile_definitions(clgate_gate PRIVATE CLGATE_VERSION="${PROJECT_VERSION}"
  CL_TARGET_OPENCL_VERSION=300)
target_include_directories(clgate_gate SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})  # for its constants

include(remote/Embed.cmake)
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
