#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

class RecordedRounding : public PipelineSandbox {
 protected:
  static constexpr const char* kTyped = R"(
#define I get_global_id(0)
#define THIRD(x) (x) / 3
#define BIG 1000000000
#ifdef UNDEFINED
typedef int real;
#else
typedef float real;
#endif
typedef struct { int id; real w; } Item;
kernel void items(global const float* a, global Item* out) { out[I].id = BIG + I; out[I].w = THIRD(a[I]); }
kernel void bytes(global const float* a, global char* out) {
  global char* row = out + 4 * I;
  *(global real*)row = THIRD(a[I]);
}
kernel void packed(global const float* a, global float4* out) { out[I] = (float4)((float3)THIRD(a[I]), as_float(BIG + 2 * (int)I)); }
kernel void doubles(global const float* a, global double* out) { out[I] = THIRD((double)a[I]); }
kernel void cancels(global const float* a, global float* out) { out[I] = THIRD(a[I] * 3.3f + 3000) - 1000 - 1.1f * a[I] + I % 2; }
)";
  static constexpr const char* kTypedPlan =
      "build; buffer a 1024 index; buffer i 2048 empty; buffer b 1024 empty; buffer d 2048 empty;"
      "buffer p 4096 empty; launch packed 1024 64 1 a p; fetch p;"
      "buffer c 1024 empty; launch items 1024 64 1 a i; launch bytes 1024 64 1 a b;"
      "launch doubles 1024 64 1 a d; launch cancels 1024 64 1 a c; fetch i; fetch b; fetch d; "
      "fetch c";
};

TEST_F(RecordedRounding, PassesInEveryTypeAndAWrongValueInNone) {
  WriteProgram("old", kTypedPlan, kTyped);
  WriteProgram("new", kTypedPlan, Edited(kTyped, {"(x) / 3", "(x) * ((__typeof__(x))1 / 3)"}));
  EXPECT_THAT(Gate(), Exits(0, "5 downloads match the base's within"));
  WriteProgram("new", kTypedPlan,
               Edited(kTyped, {"BIG + I", "BIG + I + (I == 7)", "row = THIRD(a[I])",
                               "row = THIRD(a[I ^ 1])", "2 * (int)I", "2 * (int)I + 1",
                               "(double)a[I]", "a[I]", "I % 2", "I % 2 + 0.01f"}));
  EXPECT_THAT(Gate("--filter '^[ibdcp]'"),
              AllOf(Exits(3, "5 broken"), Says("out[7].id is 1000000008, expected 1000000007")));
}

// The slip is within one launch's tolerance, and adds up to 6e-4.
TEST_F(RecordedRounding, OfManyLaunchesDoesNotExcuseAnotherConstant) {
  const std::string kernel =
      "kernel void cool(global float* a) { size_t i = get_global_id(0); "
      "a[i] = (a[i] + 0.3f) / 1.001f; }";
  const std::string plan = "build; buffer a 1024 index; launch cool 1024 64 200 a; fetch a";
  WriteProgram("old", plan, kernel);
  WriteProgram("new", plan, Edited(kernel, {"/ 1.001f", "* (1 / 1.001f)"}));
  EXPECT_THAT(Gate("--filter total/result"), Exits(0, "matches the base's within"));
  WriteProgram("new", plan, Edited(kernel, {"1.001f", "1.001003f"}));
  EXPECT_THAT(Gate("--filter total/result"), Exits(3, "has other data now"));

  // One entry serves a kernel and the result in which its error has grown.
  WriteProgram("new", plan, Edited(kernel, {"1.001f", "1.001015f"}));
  ASSERT_THAT(Gate(), Exits(3, "--tolerance 0.00"));
  EXPECT_THAT(Shell("clgate accept v.json --case cool"), Exits(0, "tolerance"));
  EXPECT_THAT(Gate("--filter total/result"), Exits(0));
}

// Each pass rounds the whole state to halves, and only its floats are downloaded.
// The first download is off by 5e-5 from rounding, and the second by as much from a lost launch.
TEST_F(RecordedRounding, OfOneKernelDoesNotExcuseTheHostElsewhereNorATighterTolerance) {
  const std::string kernels = R"(
#define I get_global_id(0)
kernel void drift(global float* x) { x[I] = x[I] * 1.01f + 0.3f; }
kernel void shift(global const float* a, global float* y, int n) { y[I] = (a[I] + n) / 7; }
kernel void bump(global float* y) { y[I] += 0.15f; })";
  const std::string plan =
      "build; buffer x 64 index; buffer a 64 index; buffer y 64 empty; launch drift 64 0 25 x;"
      "launch shift 64 0 1 a y 20000; launch bump 64 0 2 y; fetch x; fetch y";
  const std::string rounded = Edited(kernels, {"1.01f", "1.010002f"});
  WriteProgram("old", plan, kernels);
  WriteProgram("new", plan, rounded);
  EXPECT_THAT(Gate("--filter total/result"), Exits(0, "within 0.0001"));
  WriteProgram("new", Edited(plan, {"0 2 y", "0 1 y"}), rounded);
  EXPECT_THAT(Gate("--filter total/result"), Exits(3, "download 2 of 2"));
  WriteProgram("new", plan, rounded);
  Write("clgate.json", R"({"rules": [{"case": "total/result", "tolerance": 1e-5}]})");
  EXPECT_THAT(Gate("--filter total/result"), Exits(3, "download 1 of 2"));
}

TEST_F(RecordedRounding, IsSuggestedOnlyIfItExplainsEveryBufferAndLaunch) {
  const std::string kernels = R"(
#define I get_global_id(0)
kernel void both(global const float* a, global float* x, global float* y, int pass) {
  x[I] = (a[I] + 0.5f) * 1.1f;
  y[I] = a[I] + 0.25f;
})";
  const std::string plan =
      "build; buffer a 64 index; buffer x 64 empty; buffer y 64 empty;"
      "launch both 64 0 2 a x y pass; fetch x; fetch y";
  const std::string rounded = Edited(kernels, {"1.1f", "1.1002f"});
  WriteProgram("old", plan, kernels);
  WriteProgram("new", plan, rounded);
  EXPECT_THAT(Gate("--filter both"), Exits(3, "looks like rounding"));
  for (const char* slip : {"0.75f", "0.25f + pass"}) {
    WriteProgram("new", plan, Edited(rounded, {"0.25f", slip}));
    EXPECT_THAT(Gate("--filter both"), AllOf(Exits(3), Not(Says("looks like rounding"))));
  }
}

// The logistic map is chaotic at 3.9, and settles at 2.5. A step makes only a few values jump.
TEST_F(RecordedRounding, ThatChaosMagnifiesPassesAndAMistakeThereDoesNot) {
  const std::string kernels = R"(
#define I get_global_id(0)
kernel void seed(global const float* a, global float* x) { x[I] = (a[I] + 1) / 1500; }
kernel void step_on(global float* x, int pass) { x[I] = 3.9f * x[I] * (1 - x[I]); })";
  const std::string plan =
      "build; buffer a 1024 index; buffer x 1024 empty; launch seed 1024 64 1 a x;"
      "launch step_on 1024 64 60 x pass; download x";
  const auto gate = [&](const std::string& old, const std::string& edited, const std::string& own) {
    WriteProgram("old", plan, old);
    WriteProgram("new", own, edited);
    return Gate("--filter 'total/result|step_on'");
  };
  const std::string rounded = Edited(kernels, {"x[I] * (1 - x[I])", "(x[I] * (1 - x[I]))"});
  EXPECT_THAT(gate(kernels, rounded, plan), Exits(0, "magnifies any rounding"));
  EXPECT_THAT(gate(kernels, Edited(kernels, {"3.9f", "3.899f"}), plan), Exits(3, "1 broken"));
  EXPECT_THAT(Gate("--filter total/result"), Exits(3, "kept launches of step_on are wrong"));
  EXPECT_THAT(gate(kernels, rounded, Edited(plan, {"64 60", "64 59"})), Exits(3, "1 changed"));
  const std::string calm = Edited(kernels, {"3.9f", "2.5f"});
  EXPECT_THAT(gate(calm, Edited(calm, {"2.5f", "(pass == 57 ? 2.6f : 2.5f)"}), plan), Exits(3));
}

TEST_F(RecordedRounding, ThatChaosMagnifiesPassesInALoneValueAndExcusesNoOtherDownload) {
  const std::string kernels = R"(
#define I get_global_id(0)
kernel void seed(global const float* a, global float* x) { x[I] = (a[I + 400] + 1) / 1500; }
kernel void step_on(global float* x) { x[I] = 3.9f * x[I] * (1 - x[I]); }
kernel void calm(global float* a, int pass) { a[I] = a[I] * 1.01f + 0.37f; })";
  std::string plan =
      "build; buffer a 512 index; buffer x 1 empty; launch seed 1 1 1 a x;"
      "launch calm 512 64 60 a pass; fetch a; launch step_on 1 1 60 x;";
  for (int probe = 0; probe < 100; ++probe) plan += "launch step_on 1 1 1 x; fetch x;";
  const std::string rounded = Edited(kernels, {"x[I] * (1 - x[I])", "(x[I] * (1 - x[I]))"});
  WriteProgram("old", plan, kernels);
  WriteProgram("new", plan, rounded);
  EXPECT_THAT(Gate("--filter total/result"), Exits(0, "magnifies any rounding"));
  WriteProgram("new", plan, Edited(rounded, {"1.01f", "(pass == 57 ? 1.0105f : 1.01f)"}));
  EXPECT_THAT(Gate("--filter total/result"), Exits(3, "1 changed"));
}

TEST_F(RecordedRounding, OfStoredHalvesPassesInTheFloatsThatComeOfThem) {
  const std::string kernels = R"(
#define I get_global_id(0)
kernel void start(global const float* a, global half* h) { vstore_half(sin(a[I] * 0.37f), I, h); }
kernel void advance(global half* h) { vstore_half(vload_half(I, h) / 1.003f, I, h); }
kernel void show(global const half* h, global float* out) {
  out[I] = vload_half(I, h) - 0.9f * vload_half(I ^ 1, h);
})";
  const std::string plan =
      "build; buffer a 4096 index; buffer h 2048 empty; buffer out 4096 empty;"
      "launch start 4096 64 1 a h; launch advance 4096 64 20 h; launch show 4096 64 1 h out;"
      "fetch out";
  WriteProgram("old", plan, kernels);
  WriteProgram("new", plan, Edited(kernels, {"/ 1.003f", "* 0.997007f"}));
  EXPECT_THAT(Gate("--filter total/result"), Exits(0, "matches the base's within"));
  WriteProgram("new", plan, Edited(kernels, {"/ 1.003f", "/ 1.006f"}));
  EXPECT_THAT(Gate("--filter total/result"), Exits(3, "has other data now"));
}

TEST_F(RecordedRounding, OfAnUnknownTypePassesOnlyOnceThatIsStated) {
  const std::string kernel =
      "kernel void third(global char* out) {"
      "  ((global int*)out)[get_global_id(0)] = as_int(get_global_id(0) / 3.0f); }";
  const std::string plan = "build; buffer out 1024 empty; launch third 1024 64 1 out; fetch out";
  WriteProgram("old", plan, kernel);
  WriteProgram("new", plan, Edited(kernel, {"/ 3.0f", "* (1 / 3.0f)"}));
  ASSERT_THAT(Gate(), Exits(3, "If it is float, that is only rounding"));
  EXPECT_THAT(Shell("clgate accept v.json"), Exits(3, "add --case third"));
  EXPECT_THAT(Shell("clgate accept v.json --case third"), Exits(0, R"("types": {"out":"float"})"));
  EXPECT_THAT(Gate(), Exits(0));
}

// The second kernel magnifies the first one's rounding. The program also prints a very long line.
TEST_F(RecordedRounding, OfAKernelPassesInWhatTheHostMakesOfIt) {
  const std::string kernels = R"(
#define I get_global_id(0)
kernel void third(global const float* a, global float* t) { t[I] = (a[I] + 0.1f) / 3; }
kernel void rest(global const float* a, global const float* u, global float* out) {
  out[I] = 1.5f * u[I] - a[I] + 0.6f;
})";
  const std::string plan =
      "build; buffer a 1024 index; buffer t 1024 empty; buffer u 1024 empty; buffer out 1024 empty;"
      "launch third 1024 64 1 a t; double t u; launch rest 1024 64 1 a u out; fetch out; print "
      "9999";
  const std::string reciprocal = Edited(kernels, {"/ 3", "* (1.0f / 3)"});
  WriteProgram("old", plan, kernels);
  WriteProgram("new", plan, reciprocal);
  EXPECT_THAT(Gate("--filter total/result"), Exits(0, "match the base's within"));
  WriteProgram("new", Edited(plan, {"double t", "fetch t; double a"}), reciprocal);
  EXPECT_THAT(Gate("--filter total/result"), Exits(3, "with other data"));
}

// The value is the bits of 1.5, and then of a float that is 1000 steps larger.
TEST_F(RecordedRounding, OfTheHostPassesWithTheToleranceThatIsSuggested) {
  const std::string kernel =
      "kernel void scale(global float* out, float by) { out[get_global_id(0)] = by; }";
  const std::string plan =
      "build; buffer out 64 empty; launch scale 64 0 1 out 1069547520; fetch out";
  WriteProgram("old", plan, kernel);
  WriteProgram("new", Edited(plan, {"47520", "48520"}), kernel);
  ASSERT_THAT(Gate("--filter total/result"), Exits(3, "That looks like rounding"));
  EXPECT_THAT(Shell("clgate accept v.json --case total/result"), Exits(0, R"("tolerance": )"));
  EXPECT_THAT(Gate("--filter total/result"), Exits(0, "matches the base's within"));
}

}  // namespace
}  // namespace clgate::test
