// Follows programs from their sources to their kernels, and the kernels' arguments.

#include <CL/cl_ext.h>

#include <cstring>

#include "recorder/recorder.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

void SetFiles(ProgramFacts& program, ProgramFiles files) {
  program.built = std::make_shared<ProgramFiles>(std::move(files));
}

// One that an extension has made is known only from here on.
ProgramFacts& FactsOf(Recorder& recorder, cl_program program) {
  static size_t unknown_programs = 0;
  ProgramFacts* facts = recorder.objects().programs.Find(program);
  if (facts == nullptr) facts = &recorder.objects().programs.Add(program);
  if (!facts->built) SetFiles(*facts, ProgramFiles::Opaque(std::to_string(++unknown_programs)));
  return *facts;
}

void NoteSource(Recorder& recorder, cl_program program, cl_uint count, const char** strings,
                const size_t* lengths) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    const bool has_length = lengths != nullptr && lengths[i] > 0;
    source.append(strings[i],
                  has_length ? strnlen(strings[i], lengths[i]) : std::strlen(strings[i]));
  }
  recorder.objects().programs.Add(program, {std::move(source)});
}

// Before the driver builds it, since its callback may make the kernels.
void NoteBuild(Recorder& recorder, cl_program program, const char* options,
               const std::map<std::string, std::string>& headers = {}) {
  ProgramFacts& facts = FactsOf(recorder, program);
  SetFiles(facts, facts.source.empty() ? facts.built->WithOptions(options)
                                       : ProgramFiles::FromSource(facts.source, options, headers));
}

void NoteKernel(Recorder& recorder, cl_kernel kernel, cl_program program) {
  const auto count = Info<cl_uint, &Table::clGetKernelInfo>(kernel, CL_KERNEL_NUM_ARGS);
  recorder.objects().kernels.Add(
      kernel, {TextInfo<&Table::clGetKernelInfo>(kernel, CL_KERNEL_FUNCTION_NAME),
               FactsOf(recorder, program).built, std::vector<KernelArgument>(count)});
}

// The call does not say what kind of argument it sets, but the handle of a live object is no value.
KernelArgument ArgumentFrom(Recorder& recorder, cl_kernel kernel, size_t size, const void* value) {
  Objects& objects = recorder.objects();
  if (value == nullptr) return {ArgumentKind::kLocal, size};
  KernelArgument argument{ArgumentKind::kValue, size, {static_cast<const char*>(value), size}};
  if (size != sizeof(void*)) return argument;
  void* handle = nullptr;
  std::memcpy(&handle, value, size);
  if (const MemoryFacts* const memory = objects.memories.Find(static_cast<cl_mem>(handle))) {
    argument.kind = ArgumentKind::kMemory;
    argument.not_replayable_reason = memory->not_replayable_reason;
  } else if (objects.samplers.Find(static_cast<cl_sampler>(handle)) != nullptr) {
    argument.kind = ArgumentKind::kSampler;
  } else if (objects.queues.Find(static_cast<cl_command_queue>(handle)) != nullptr) {
    argument.not_replayable_reason = "it enqueues kernels itself";
  } else if (IsObjectOfDriver(handle, kernel) &&
             Info<size_t, &Table::clGetMemObjectInfo>(static_cast<cl_mem>(handle), CL_MEM_SIZE) >
                 0) {
    Adopt(recorder, static_cast<cl_mem>(handle));
    argument.kind = ArgumentKind::kMemory;
  }
  return argument;
}

void SetArgument(Recorder& recorder, cl_kernel kernel, cl_uint index, KernelArgument argument) {
  KernelFacts* const facts = recorder.objects().kernels.Find(kernel);
  if (facts != nullptr && index < facts->arguments.size())
    facts->arguments[index] = std::move(argument);
}

// Like Before, for a build. It counts the builds that fail.
template <auto kBuild, typename Observer>
void BeforeBuild(Table& table, Observer /*observer*/) {
  if (table.*kBuild == nullptr) return;
  table.*kBuild = [](auto object, auto... rest) {
    WithRecorder([&](Recorder& recorder) { Observer()(recorder, object, rest...); });
    const cl_int status = (DriverOf(object).*kBuild)(object, rest...);
    if (status != CL_SUCCESS)
      WithRecorder([](Recorder& recorder) { ++recorder.store().ledger().failed_builds; });
    return status;
  };
}

cl_program Link(cl_context context, cl_uint device_count, const cl_device_id* devices,
                const char* options, cl_uint count, const cl_program* inputs,
                void(CL_CALLBACK* notify)(cl_program, void*), void* data, cl_int* given_status) {
  cl_int status = CL_SUCCESS;
  cl_program program = DriverOf(context).clLinkProgram(context, device_count, devices, options,
                                                       count, inputs, notify, data, &status);
  if (given_status != nullptr) *given_status = status;
  WithRecorder([&](Recorder& recorder) {
    if (status != CL_SUCCESS) ++recorder.store().ledger().failed_builds;
    if (program == nullptr) return;
    std::vector<const ProgramFiles*> units(count);
    for (cl_uint i = 0; i < count; ++i) units[i] = FactsOf(recorder, inputs[i]).built.get();
    recorder.Count(kBuilds);
    SetFiles(recorder.objects().programs.Add(program), ProgramFiles::FromLink(units, options));
  });
  return program;
}

void HookBuilds(Table& table) {
  After<&Table::clCreateProgramWithSource>(
      table, [](Recorder& recorder, cl_program program, cl_context, cl_uint count,
                const char** strings, const size_t* lengths,
                cl_int*) { NoteSource(recorder, program, count, strings, lengths); });
  After<&Table::clCreateProgramWithBinary>(
      table,
      [](Recorder& recorder, cl_program program, cl_context, cl_uint count, const cl_device_id*,
         const size_t* lengths, const unsigned char** binaries, auto...) {
        const std::string first(reinterpret_cast<const char*>(binaries[0]), lengths[0]);
        SetFiles(recorder.objects().programs.Add(program),
                 count == 1 ? ProgramFiles::FromBinary(first, "") : ProgramFiles::Opaque(first));
      });
  After<&Table::clCreateProgramWithIL>(table, [](Recorder& recorder, cl_program program, cl_context,
                                                 const void* module, size_t length, cl_int*) {
    SetFiles(recorder.objects().programs.Add(program),
             ProgramFiles::FromSpirv({static_cast<const char*>(module), length}));
  });
  After<&Table::clSetProgramSpecializationConstant>(
      table,
      [](Recorder& recorder, cl_int, cl_program program, cl_uint, size_t size, const void* value) {
        ProgramFacts& facts = FactsOf(recorder, program);
        SetFiles(facts, ProgramFiles::Opaque(facts.built->record.id +
                                             std::string(static_cast<const char*>(value), size)));
      });
  BeforeBuild<&Table::clBuildProgram>(table, [](Recorder& recorder, cl_program program, cl_uint,
                                                const cl_device_id*, const char* options, auto...) {
    recorder.Count(kBuilds);
    NoteBuild(recorder, program, options);
  });
  BeforeBuild<&Table::clCompileProgram>(
      table,
      [](Recorder& recorder, cl_program program, cl_uint, const cl_device_id*, const char* options,
         cl_uint count, const cl_program* headers, const char** names, auto...) {
        std::map<std::string, std::string> given;
        for (cl_uint i = 0; headers != nullptr && names != nullptr && i < count; ++i)
          given.emplace(names[i], FactsOf(recorder, headers[i]).source);
        recorder.Count(kBuilds);
        NoteBuild(recorder, program, options, given);
      });
  table.clLinkProgram = Link;
  CountReferences<&Table::clRetainProgram, &Table::clReleaseProgram, &Objects::programs>(table);
}

void HookKernels(Table& table) {
  After<&Table::clCreateKernel>(table, [](Recorder& recorder, cl_kernel kernel, cl_program program,
                                          auto...) { NoteKernel(recorder, kernel, program); });
  After<&Table::clCreateKernelsInProgram>(table, [](Recorder& recorder, cl_int, cl_program program,
                                                    cl_uint room, cl_kernel* kernels, cl_uint*) {
    const auto count = Info<size_t, &Table::clGetProgramInfo>(program, CL_PROGRAM_NUM_KERNELS);
    for (size_t i = 0; kernels != nullptr && i < count && i < room; ++i)
      NoteKernel(recorder, kernels[i], program);
  });
  After<&Table::clCloneKernel>(
      table, [](Recorder& recorder, cl_kernel clone, cl_kernel kernel, cl_int*) {
        if (const KernelFacts* const facts = recorder.objects().kernels.Find(kernel))
          recorder.objects().kernels.Add(clone, *facts);
      });
  CountReferences<&Table::clRetainKernel, &Table::clReleaseKernel, &Objects::kernels>(table);

  After<&Table::clSetKernelArg>(table, [](Recorder& recorder, cl_int, cl_kernel kernel,
                                          cl_uint index, size_t size, const void* value) {
    SetArgument(recorder, kernel, index, ArgumentFrom(recorder, kernel, size, value));
  });
  After<&Table::clSetKernelExecInfo>(
      table, [](Recorder& recorder, cl_int, cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                const void* value) {
        KernelFacts* const facts = recorder.objects().kernels.Find(kernel);
        const auto* const pointers = static_cast<const void* const*>(value);
        if (facts != nullptr &&
            (name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL))
          facts->indirect.assign(pointers, pointers + size / sizeof(void*));
      });
  After<&Table::clSetKernelArgSVMPointer>(
      table, [](Recorder& recorder, cl_int, cl_kernel kernel, cl_uint index, const void* pointer) {
        SetArgument(recorder, kernel, index,
                    pointer == nullptr
                        ? KernelArgument{ArgumentKind::kNull}
                        : KernelArgument{ArgumentKind::kMemory,
                                         sizeof pointer,
                                         {reinterpret_cast<const char*>(&pointer), sizeof pointer},
                                         /*is_svm=*/true});
      });
}

}  // namespace

void HookPrograms(Table& table) {
  HookBuilds(table);
  HookKernels(table);
}

}  // namespace clgate::recorder
