#include "fixtures/workload_file/used_types.hpp"

#include <gtest/gtest.h>

#include "protocol/element_type.hpp"

namespace clgate {
namespace {

constexpr const char* kPrelude = R"(
#define AS(type, x) as_##type(x)
#define WORDS(p) ((global uint*)(p))
#define FLOATS ((global float*)dst)
#ifdef FAST
#define ENCODE(x) (float)(x)
#else
#define ENCODE(x) as_float(x)
#endif
typedef union { uint u; float f; } Bits;
typedef global int* Ints;
float pack(int n) { return as_float(n); }
void put(global float* p, float value) { *p = value; }
void put_id(global void* p, int n) { *(global int*)p = n; }
void get_id(float* p) { *p = as_float(7); }
global float* row(global char* p, int n) { return (global float*)(p + n); }
void add(volatile global float* p, float value) {
  union { uint u; float f; } next, old, now;
  now.f = *p;
  do {
    next.f = (old.f = now.f) + value;
    now.u = atomic_cmpxchg((volatile global uint*)p, old.u, next.u);
  } while (now.u != old.u);
}
)";

// Of the parameter `dst`, in a kernel with this body.
std::string TypeOfDst(const std::string& declared, const std::string& body,
                      const std::string& options = "") {
  const clc::PointerUses uses = clc::UsesOfPointer(
      clc::Functions::In(kPrelude + ("kernel void k(global " + declared) +
                             "* dst, global float* other, global int* ids, float x, int n) {" +
                             body + '}',
                         options),
      "k", "dst");
  const ResolveType resolve = [&](const std::string& name) {
    return name.empty() ? declared : ElementType::Parse(name) ? name : "";
  };
  return (declared == "char" ? TypeOfBytes : TypeOfFloats)(declared, uses, resolve);
}

TEST(UsedTypes, OfBytesFollowCastsThroughPointersFunctionsAndMacros) {
  for (const char* body :
       {"dst = (global char*)dst + offset; dst += 4; global char* line = dst + i * n;"
        "*((global float*)(line + k)) = *(global int*)src;",
        "FLOATS[n] = x;", "put(row(dst, n), x);", "vstore4(v, 0, (global float*)dst);"})
    EXPECT_EQ(TypeOfDst("char", body), "cast float") << body;
  EXPECT_EQ(TypeOfDst("char", "global half* out = (global half*)&dst[8]; vstore_half(x, 0, out);"),
            "cast half");
}

TEST(UsedTypes, OfBytesMissNoUseAsAnotherType) {
  for (const char* use :
       {"dst[3] = 1;", "*dst = 1;", "store(dst);", "x = *(global int*)dst;", "*(global int*)f = 1;",
        "global uchar* b = (global uchar*)f; b[0] = 1;", "((global char*)f)[0] = 1;",
        "*(global char*)dst = 1;", "g = f + 1; ((global int*)g)[0] = 1;",
        "*(global int*)(n + f) = 1;", "WORDS(f)[0] = n;", "put_id(f, n);", "f[0] = as_float(n);"})
    EXPECT_EQ(TypeOfDst("char", std::string("global float* f = (global float*)dst;") + use), "char")
        << use;
}

TEST(UsedTypes, OfFloatsAreUnknownWhereIntegersAreStored) {
  for (const char* body :
       {"dst[n] = as_float(n);",
        "dst[n] = AS(float, n + 1);",
        "dst[n] = ENCODE(n);",
        "if (n) { float v = pack(n); *(dst + 1) = n > 2 ? x : v; }",
        "put(dst + n, pack(n));",
        "float v; get_id(&v); dst[0] = v;",
        "WORDS(dst)[n] = n;",
        "++WORDS(dst)[n];",
        "put_id(&dst[n], n);",
        "((Ints)dst)[0] = n;",
        "atomic_inc((global int*)dst);",
        "atomic_add(WORDS(dst + 1), 2);",
        "dst[0] = as_float(as_int(dst[0]) + 1);",
        "dst[0] = as_float(as_int(other[0]) + as_int(other[1]));",
        "dst[0] = as_float(as_int(x) & ~255 | n);",
        "local int* words = (local int*)tile; words[n] = n; dst[n] = as_float(words[0]);",
        "if (n) {\n#if A\n}\n#else\n}\n#endif\n dst[0] = as_float(n);",
        "Bits b; b.u = n; dst[0] = b.f;",
        "dst[0] = *(float*)&n;",
        "dst[0] = ((global float*)ids)[n];",
        "vstore2((float2)(x, as_float(n)), 0, dst);",
        "float v = 0; for (int i = 0; i < n; ++i) { dst[i] = v; v = as_float(i); }",
        "switch (n) { case 1: dst[0] = select(x, as_float(n), n); }",
        "float a[2] = {x, as_float(n)}; dst[0] = a[1];"})
    EXPECT_EQ(TypeOfDst("float", body), "") << body;
  EXPECT_EQ(TypeOfDst("float", "dst[0] = ID;", "-D ID=as_float(n)"), "");
}

TEST(UsedTypes, OfFloatsStayWhereOnlyFloatsAreStored) {
  for (const char* body :
       {"dst[n] = n;", "dst[ids[n]] = x / 3; other[n] = as_float(n); WORDS(other)[0] = n;",
        "dst[n] = as_float(0x3f800000 | n >> 9) - 1;", "dst[n] = x * pack(n);",
        "dst[n] = as_float(as_uint(x) & 0x7FFFFFFFu);", "add(dst + n, x);",
        "dst[n] = as_float(0xFFFFFFFFu);",
        "int bits = as_int(x); bits += 0x00800000; dst[n] = as_float(bits);",
        "local int* words = (local int*)tile; words[n] = as_int(x); dst[n] = as_float(words[0]);",
        "atomic_max((global int*)dst, as_int(x));", "ids[0] = WORDS(dst)[0];",
        "*(global float4*)((global char*)dst + n) = (float4)(x);", "put(dst, x);",
        "union { float4 v; float s[4]; } u; u.v = x; dst[0] = u.s[1];"})
    EXPECT_EQ(TypeOfDst("float", body), "float") << body;
  EXPECT_EQ(TypeOfDst("float", R"(
    global uint* p = WORDS(dst);
    uint old = *p, seen;
    do {
      seen = old;
      old = atomic_cmpxchg(p, seen, as_uint(as_float(seen) + x));
    } while (old != seen);)"),
            "float");
}

TEST(UsedTypes, OfAVectorMayHaveAnIntegerInTheLastLane) {
  for (const char* body : {"dst[n] = (float4)(v.xyz / 3, as_float(n));", "dst[n].w = as_float(n);",
                           "float4 v = x; v.w = pack(n); dst[n] = v;"})
    EXPECT_EQ(TypeOfDst("float4", body), R"({"x":"float","y":"float","z":"float","w":"int"})")
        << body;
  for (const char* body : {"dst[n].x = as_float(n);", "float4 v; v.w = pack(n); dst[n] = v.wzyx;"})
    EXPECT_EQ(TypeOfDst("float4", body), "") << body;
}

TEST(UsedTypes, AreUnknownWhereMacrosGrowWithoutBound) {
  std::string body = "\n#define M0 x +\n";
  for (int i = 1; i < 300; ++i)
    body += "#define M" + std::to_string(i) + " M" + std::to_string(i - 1) + '\n';
  EXPECT_EQ(TypeOfDst("float", body + "dst[0] = M299 1;"), "");
}

}  // namespace
}  // namespace clgate
