// An ordinary user of CLBlast, for scripts/measure/programs to record.

#include <clblast.h>

#include <CL/opencl.hpp>
#include <iostream>
#include <vector>

int main() {
  constexpr size_t kSide = 512;
  constexpr size_t kCount = kSide * kSide;
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  platforms.back().getDevices(CL_DEVICE_TYPE_ALL, &devices);
  const cl::Context context(devices.at(0));
  cl::CommandQueue queue(context);
  std::vector<float> values(kCount);
  for (size_t i = 0; i < kCount; ++i) values[i] = static_cast<float>(i % 97) / 97;
  const cl::Buffer a(context, values.begin(), values.end(), /*readOnly=*/false);
  const cl::Buffer b(context, values.rbegin(), values.rend(), /*readOnly=*/false);
  const cl::Buffer c(context, values.begin(), values.end(), /*readOnly=*/false);

  using clblast::Layout;
  using clblast::Transpose;
  for (int pass = 0; pass < 10; ++pass) {
    for (const clblast::StatusCode status :
         {clblast::Axpy(kCount, 0.5F, a(), 0, 1, b(), 0, 1, &queue()),
          clblast::Dot<float>(kCount, c(), 0, a(), 0, 1, b(), 0, 1, &queue()),
          clblast::Nrm2<float>(kCount, c(), 1, b(), 0, 1, &queue()),
          clblast::Gemv(Layout::kRowMajor, Transpose::kNo, kSide, kSide, 1.0F, a(), 0, kSide, b(),
                        0, 1, 0.0F, c(), 0, 1, &queue()),
          clblast::Omatcopy(Layout::kRowMajor, Transpose::kYes, kSide, kSide, 2.0F, a(), 0, kSide,
                            c(), 0, kSide, &queue()),
          clblast::Gemm(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, kSide, kSide, kSide,
                        1.0F, a(), 0, kSide, b(), 0, kSide, 0.0F, c(), 0, kSide, &queue())}) {
      if (status != clblast::StatusCode::kSuccess) return 1;
    }
  }
  cl::copy(queue, c, values.begin(), values.end());
  std::cout << values.back() << '\n';
}
