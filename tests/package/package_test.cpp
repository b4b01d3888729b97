#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

// Each builds examples/square as a user's own project. The wide threshold keeps times out of it.
class Package : public Sandbox {
 protected:
  void ExpectToGateAUsersSuite(const std::string& configure_flags) const {
    Write("user/clgate.json", R"({"threshold": "900%"})");
    ASSERT_THAT(Shell("cmake -S user -B build " + configure_flags +
                      " && cmake --build build --parallel $(nproc)"),
                Exits(0));
    EXPECT_THAT(Shell("grep -rlIF -e '" SOURCE_FOLDER "/' -e '" BUILD_FOLDER "/' build"), Exits(1))
        << "it reaches into clgate's own tree";
    EXPECT_THAT(Shell("rm -rf upstream; ctest --test-dir build -N"), Exits(0, "Total Tests: 2"));
    EXPECT_THAT(Shell("ctest --test-dir build -L perf -V"),
                AllOf(Not(Exits(0)), Says("has no baseline")));
    ASSERT_THAT(Shell("cmake --build build --target square-accept"),
                Exits(0, "Saved the baseline"));
    EXPECT_THAT(Shell("ctest --test-dir build -V"),
                AllOf(Exits(0, "1 measured"), Says("pass: 1 same"), Not(Says("stored figures"))));
    ASSERT_THAT(Shell("sed -i 's/in.i. \\* //' user/square.cl && cmake --build build"), Exits(0));
    EXPECT_THAT(Shell("ctest --test-dir build -V"),
                AllOf(Says("broken: 1 broken"), Says("2 tests failed")));
  }

  void CopyTheExample() const {
    ASSERT_THAT(Shell("cp -r '" SOURCE_FOLDER
                      "/examples/square' user && sed -i 's/256Ki,4Mi/256/' user/square.cpp"),
                Exits(0));
  }
};

TEST_F(Package, WorksInstalledAndThenMoved) {
  CopyTheExample();
  ASSERT_THAT(Shell("cmake --install '" BUILD_FOLDER "' --prefix first && mv first prefix"),
              Exits(0));
  EXPECT_THAT(Shell("PATH=/usr/bin:/bin prefix/bin/clgate run "
                    "prefix/share/doc/clgate/examples/sparse --processes 1 --out r.json"),
              Exits(0, "checked"));
  EXPECT_THAT(
      Shell("PATH=/usr/bin:/bin prefix/bin/clgate record \"$DOUBLES/features\" --out r -- twice"),
      Exits(0, "Recorded 1 case"));
  ExpectToGateAUsersSuite("-DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
}

// The option's default is part of the change, and the flag is the user's own choice.
TEST_F(Package, GatesAFreshCloneByItsBaselineAndByARevision) {
  CopyTheExample();
  Write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(user CXX)
enable_testing()
find_package(clgate REQUIRED)
option(CHOSEN "" OFF)
set(KERNEL square.cl CACHE STRING "")
if(CHOSEN)
  clgate_add_suite(square SOURCES square.cpp KERNELS ${KERNEL})
  clgate_add_gate(square SUITE_OPTIONS --benchmark_min_time=2x)
  clgate_add_gate(files BASE_REV first)
endif()
)");
  Write(
      "user/files/w.json",
      R"({"sources": "../square.cl", "steps": {"kernel": "square", "args": ["a", "b"], "global": 8},
      "buffers": {"a": {"type": "float", "count": 8, "fill": "random"}, "b": {"type": "float", "count": 8}},
      "check": {"against": "base", "buffers": "b"}})");
  const std::string start =
      kScriptedTimes +
      "export TIMER_FACTOR=1.1; set -e; build() { cmake -S $1 -B $1.build "
      "-DCHOSEN=ON -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" && cmake --build $1.build; };";
  ASSERT_THAT(
      Shell(start +
            "cmake --install '" BUILD_FOLDER "' --prefix prefix; git init -q user; build user;"
            "cmake --build user.build --target square-accept;"
            "cd user; git add -A; git commit -qm a; git tag first; git commit -qm b --allow-empty"),
      Exits(0));
  const auto after = [&](const std::string& edit) {
    return Shell(start + "rm -rf clone clone.build; git clone -q user clone; (cd clone;" + edit +
                 "); build clone; ctest --test-dir clone.build -L perf -V");
  };
  EXPECT_THAT(after("true"), AllOf(Exits(0, "code from git"), Says("0 tests failed out of 2")));
  EXPECT_THAT(
      after("mkdir new; (cat square.cl; echo // SLOW) > new/square.cl; sed -i 's|KERNEL "
            "square|KERNEL new/square|' CMakeLists.txt"),
      AllOf(Says("regression: 1 slower; geometric mean +10.0%"), Says("1 tests failed out of 2")));
  EXPECT_THAT(after("sed -i 's/in.i. \\* //' square.cl"),
              AllOf(Says("broken: 1 broken"), Says("2 tests failed out of 2")));
}

TEST_F(Package, GatesAnOrdinaryProgram) {
  Write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(user C CXX)
enable_testing()
find_package(clgate REQUIRED)
add_executable(app features.c host.c)
target_link_libraries(app OpenCL::OpenCL)
clgate_add_gate(app RECORD OPTIONS --threshold 100% SUITE_OPTIONS twice)
)");
  const std::string start = kScriptedTimes + "set -e; ";
  EXPECT_THAT(
      Shell(start + "cp '" SOURCE_FOLDER
                    "'/tests/programs/*.[ch] user; cmake --install '" BUILD_FOLDER
                    "' --prefix prefix; cmake -S user -B build -DCMAKE_PREFIX_PATH=\"$PWD/prefix\";"
                    "cmake --build build --target app-accept; ctest --test-dir build -V"),
      Exits(0, "pass: 9 same"));
  EXPECT_THAT(Shell(start + "sed -i 's/+ 1; }/+ 2; }/' user/features.c; cmake --build build; ctest "
                            "--test-dir build -V"),
              AllOf(Not(Exits(0)), Says("broken: 1 broken")));
}

TEST_F(Package, WorksFetchedFromGit) {
  CopyTheExample();
  ASSERT_THAT(
      Shell("mkdir upstream && (cd '" SOURCE_FOLDER
            "' && tar -c CMakeLists.txt benchmarks cmake examples "
            "clc fixtures gate io kernels protocol recorder store tests) | tar -xC upstream && "
            "cd upstream && "
            "git init -qb main && "
            "git add . && git commit -qm a"),
      Exits(0));
  Write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(user CXX)
enable_testing()
include(FetchContent)
FetchContent_Declare(clgate GIT_REPOSITORY "file://${CMAKE_SOURCE_DIR}/../upstream" GIT_TAG main)
FetchContent_MakeAvailable(clgate)
if(TARGET clgate-bench OR CMAKE_BUILD_TYPE OR CMAKE_CXX_FLAGS OR CMAKE_CXX_STANDARD)
  message(FATAL_ERROR "clgate is not a quiet subproject")
endif()
clgate_add_suite(square SOURCES square.cpp KERNELS square.cl)
clgate_add_gate(square)
)");
  ExpectToGateAUsersSuite(
      "-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "
      "-DFETCHCONTENT_UPDATES_DISCONNECTED=ON");
}

TEST_F(Package, ComesAsAnArchiveAndAsADebThatRunsTheTutorial) {
  if (Shell("command -v dpkg-shlibdeps && command -v file").code != 0)
    GTEST_SKIP() << "it needs dpkg-dev and file";
  // For Makefiles, CPack would first start a build beside the other tests.
  ASSERT_THAT(Shell("cpack --config '" BUILD_FOLDER
                    "/CPackConfig.cmake' -D CPACK_CMAKE_GENERATOR=Ninja -B ."),
              Exits(0));
  EXPECT_THAT(
      Shell("dpkg-deb --info clgate_*.deb"),
      AllOf(Exits(0, "libmuparser"), Says("Recommends: pocl-opencl-icd | opencl-icd, git")));
  for (const char* list : {"dpkg-deb --contents clgate_*.deb", "tar -tf clgate-*.tar.gz"}) {
    EXPECT_THAT(Shell(list), AllOf(Says("bin/clgate-bench"), Says("include/clgate/fixture.hpp"),
                                   Says("clgateConfig.cmake")));
  }

  const Finished finished = Shell(
      R"(dpkg-deb --extract clgate_*.deb root; export PATH="$PWD/root/usr/bin:/usr/bin:/bin"; mkdir start; cd start;)"
      R"(sed -n '/^```sh/,/^```$/{/^```/d; s/^\(.*\)  # exits \(.\)$/code=0; \1 || code=$?; [ $code = \2 ]/; p}' )"
      "../root/usr/share/doc/clgate/docs/tutorial.md > tutorial.sh; " +
      kScriptedTimes + "TIMER_SLOW_IF='k < 512' sh -e tutorial.sh");
  EXPECT_THAT(finished, AllOf(Exits(0, "regression: 4 slower"), Says("broken: 4 broken"),
                              Says("pass: 4 same"), Says("app.c:22 calls clFinish 20000 times"),
                              Says("changed total/result")));
}

}  // namespace
}  // namespace clgate::test
