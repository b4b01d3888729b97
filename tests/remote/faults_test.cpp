#include "gate/remote/messages.hpp"
#include "tests/remote/remote_sandbox.hpp"

namespace clgate::test {
namespace {

class LinkFaults : public RemoteSandbox {
 protected:
  // A suite that hangs in its first round, and says so with the ID of its process.
  void WriteHangingSuite() const {
    Write("times", "a 100");
    Shell(R"(cp "$DOUBLES/plain-benchmark" plain.bin
cat > suite <<END
#!/bin/sh
case "\$*" in *--benchmark_out=*) echo \$\$ > "$PWD/.hanging"; exec sleep 200; esac
exec ./plain.bin "\$@"
END
chmod +x suite)");
  }

  // Runs `fault` once the suite hangs. It has $gate, $suite, and the agent's $work and $front.
  Finished GateWith(const std::string& fault, const std::string& flags = "") const {
    WriteHangingSuite();
    return Shell(
        "env --default-signal=INT clgate gate ./suite ./suite --send times --on ./far --json "
        "v.json " +
        flags + R"( & gate=$!
      until [ -s .hanging ]; do kill -0 $gate || exit 99; sleep 0.05; done
      parent() { cut -d' ' -f4 /proc/$1/stat; }
      suite=$(cat .hanging); work=$(parent $suite); front=$(parent $work)
      )" +
        fault + R"(
      wait $gate; code=$?
      kill -CONT $front 2>/dev/null
      for try in $(seq 200); do grep -qs '^State:.[^Z]' /proc/$suite/status /proc/$work/status || exit $code; sleep 0.05; done
      exit 98)");
  }

  // An agent that says these frames, whatever it is asked.
  Finished GateWithAgent(const std::vector<remote::Frame>& frames,
                         const std::string& flags = "") const {
    std::string said = "a greeting of the login\nclgate-says: starting\n";
    for (const remote::Frame& frame : frames) said += BytesOf(frame);
    Write("said", said);
    WriteSide("old");
    return Shell("clgate gate old old --on 'cat said; cat > /dev/null; :' " + flags);
  }

  template <typename Reply>
  static remote::Frame Replying(const Reply& reply) {
    return {remote::FrameKind::kReply, wire::Encode(reply)};
  }

  // Those of a gate with no case, up to its explanation.
  static std::vector<remote::Frame> EmptyGate(const remote::Explanation& explanation) {
    return {Replying(remote::Welcome{"/far/root"}), Replying(remote::Offer::Reply()),
            Replying(GatePlan()), Replying(remote::EndRounds::Reply()), Replying(explanation)};
  }
};

TEST_F(LinkFaults, CtrlCLeavesNothingOnEitherSide) {
  EXPECT_THAT(GateWith("kill -INT $gate"), Exits(130));
  EXPECT_TRUE(HasLeftNothing());
}

TEST_F(LinkFaults, AKilledGateLeavesNoProcessThere) {
  EXPECT_THAT(GateWith("kill -KILL $gate"), Exits(137));
}

TEST_F(LinkFaults, AKilledJobIsBroken) {
  EXPECT_THAT(GateWith("kill -KILL $work"), Exits(3, "clgate there was killed by signal 9"));
  EXPECT_EQ(ReadJson("v.json")["verdict"], "broken");
  EXPECT_TRUE(HasLeftNothing());
}

TEST_F(LinkFaults, ALinkThatEndsIsBroken) {
  EXPECT_THAT(GateWith("kill -TERM $front"),
              Exits(3, "lost the other machine: the command of --on"));
  EXPECT_TRUE(HasLeftNothing());
}

TEST_F(LinkFaults, ALinkThatFallsSilentIsBroken) {
  EXPECT_THAT(GateWith("kill -STOP $front", "--link-timeout 2s"),
              Exits(3, "has not answered for 2"));
}

TEST_F(LinkFaults, AFullDiskThereIsBroken) {
  WriteSide("old");
  Shell("head -c 3M /dev/urandom > data.bin; clgate gate old old --on ./far --filter none");
  Write("far.env", "ulimit -f 2048");
  EXPECT_THAT(Shell("clgate gate old old --on ./far --send data.bin"), Exits(3, "File too large"));
  EXPECT_TRUE(HasLeftNothing());
  EXPECT_THAT(Shell("clgate gate old old --on './far env XDG_CACHE_HOME=../.far/small'"),
              Exits(3, "cannot store clgate's programs"));
  EXPECT_EQ(Shell("ls -A .far/small/clgate/agent/builds").output, "");
}

TEST_F(LinkFaults, ACommandThatStartsNoShellIsNamed) {
  WriteSide("old");
  EXPECT_THAT(Shell("clgate gate old old --on './far </dev/null'"), Exits(3, "docker run -i"));
  EXPECT_THAT(Shell("clgate gate old old --on 'sleep 100;' --connect-timeout 0.2s"),
              Exits(3, "--connect-timeout"));
  EXPECT_THAT(Shell("clgate gate old old --on ''"), Exits(2, "--on needs a command"));
}

TEST_F(LinkFaults, AnotherProcessorNeedsAnInstalledCopyOfTheSameSources) {
  WriteSide("old");
  Write("bin/uname", "#!/bin/sh\n[ $1 = -m ] && echo riscv64 || echo Linux riscv64\n");
  Shell("chmod +x bin/uname");
  Write("far.env", "PATH=$HOME/../bin:$PATH XDG_CACHE_HOME=$HOME/other");
  EXPECT_THAT(Shell("clgate gate old old --on ./far"),
              Exits(2, "does not run on riscv64. It has none on its PATH"));
  Shell("ln -s \"$(command -v clgate)\" bin");
  EXPECT_THAT(Shell("clgate gate old old --on ./far"), Exits(0));
}

TEST_F(LinkFaults, WhatComesBackCanWriteOnlyInTheNamedFolders) {
  Shell("mkdir kept elsewhere; ln -s ../elsewhere kept/link");
  const std::string here = Shell("printf %s \"$PWD\"").output;
  for (const std::string& name :
       std::vector<std::string>{"../stray", here + "/stray", "a/../../stray", "link/stray"}) {
    remote::Explanation said;
    said.kept[name] = "text";
    EXPECT_THAT(GateWithAgent(EmptyGate(said), "--keep kept"), Exits(3, "no message of clgate's"));
  }
  remote::Explanation said;
  said.traces["stray"] = "text";
  EXPECT_THAT(GateWithAgent(EmptyGate(said)), Exits(3, "no message of clgate's"));
  EXPECT_EQ(Shell("find . -name stray").output, "");
  EXPECT_THAT(GateWithAgent(EmptyGate(said), "--trace traces"), Exits(3, "Nothing was compared"));
  EXPECT_EQ(Read("traces/stray"), "text");
}

TEST_F(LinkFaults, ALineFromThereCannotRedrawTheTerminal) {
  const Finished gate =
      GateWithAgent({{remote::FrameKind::kLog, wire::Encode(std::string("\x1b[2Jpass"))},
                     Replying(std::string("no root"))});
  EXPECT_THAT(gate, Exits(3, "[2Jpass"));
  EXPECT_THAT(gate.errors, Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace clgate::test
