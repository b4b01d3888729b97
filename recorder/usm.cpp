#include "recorder/usm.hpp"

#include <CL/cl_ext.h>

#include <array>
#include <utility>

#include "recorder/drivers.hpp"
#include "recorder/extensions.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

thread_local const UsmCall* current_call = nullptr;

constexpr const char* kMemcpy = "clEnqueueMemcpyINTEL";
constexpr const char* kMemFill = "clEnqueueMemFillINTEL";
constexpr const char* kMemset = "clEnqueueMemsetINTEL";
constexpr const char* kSetPointer = "clSetKernelArgMemPointerINTEL";
constexpr const char* kHostAlloc = "clHostMemAllocINTEL";
// For the device alone, and shared with the host.
constexpr std::array kAllocs = {"clDeviceMemAllocINTEL", "clSharedMemAllocINTEL"};
constexpr std::array kFrees = {"clMemFreeINTEL", "clMemBlockingFreeINTEL"};

// What a call needs to allocate a block or to free one.
struct Management {
  std::function<void*()> manage = {};
  SvmBlock::Kind kind = SvmBlock::Kind::kUsm;
  cl_device_id owner = nullptr;
};

// Goes through the hook of an SVM function, if this kind of run has one.
template <auto kSvm, typename Object, typename... Argument>
auto AsSvm(const char* name, Management block, Object object, Argument... rest) {
  const auto hook = HookedDriverOf(object).*kSvm;
  const bool is_hooked = hook != DriverOf(object).*kSvm;
  const UsmCall call(object, name, std::move(block.manage), block.kind, block.owner);
  return (is_hooked ? hook : DriverOf(object).*kSvm)(object, rest...);
}

// For a function that has the very parameters of its SVM twin.
template <auto kSvm, const char* const* kName>
void HookTwin() {
  const std::remove_reference_t<decltype(Table().*kSvm)> hook = [](auto object, auto... rest) {
    return AsSvm<kSvm>(*kName, {}, object, rest...);
  };
  HookExtension(*kName, hook);
}

cl_int Memset(cl_command_queue queue, void* start, cl_int value, size_t bytes, cl_uint count,
              const cl_event* waits, cl_event* event) {
  const auto pattern = static_cast<unsigned char>(value);
  return AsSvm<&Table::clEnqueueSVMMemFill>(kMemset, {}, queue, start, &pattern, sizeof pattern,
                                            bytes, count, waits, event);
}

void* AllocateInHost(cl_context context, const cl_mem_properties_intel* properties, size_t bytes,
                     cl_uint alignment, cl_int* status) {
  const auto allocate = [&] {
    return CallExtension(AllocateInHost, context, kHostAlloc, context, properties, bytes, alignment,
                         status);
  };
  return AsSvm<&Table::clSVMAlloc>(kHostAlloc, {allocate, SvmBlock::Kind::kHostUsm}, context,
                                   cl_svm_mem_flags{CL_MEM_SVM_FINE_GRAIN_BUFFER}, bytes,
                                   alignment);
}

template <size_t kIsShared>
void* AllocateOnDevice(cl_context context, cl_device_id device,
                       const cl_mem_properties_intel* properties, size_t bytes, cl_uint alignment,
                       cl_int* status) {
  const auto allocate = [&] {
    return CallExtension(AllocateOnDevice<kIsShared>, context, kAllocs[kIsShared], context, device,
                         properties, bytes, alignment, status);
  };
  return AsSvm<&Table::clSVMAlloc>(
      kAllocs[kIsShared], {allocate, SvmBlock::Kind::kUsm, device}, context,
      cl_svm_mem_flags{kIsShared * CL_MEM_SVM_FINE_GRAIN_BUFFER}, bytes, alignment);
}

template <size_t kBlocks>
cl_int Free(cl_context context, void* block) {
  cl_int status = CL_SUCCESS;
  const auto free = [&]() -> void* {
    status = CallExtension(Free<kBlocks>, context, kFrees[kBlocks], context, block);
    return nullptr;
  };
  AsSvm<&Table::clSVMFree>(kFrees[kBlocks], {free}, context, block);
  return status;
}

template <typename Function>
void TakeExtension(const void* object, const char* name, Function*& entry) {
  entry = reinterpret_cast<Function*>(ExtensionOf(object, name));
}

}  // namespace

UsmCall::UsmCall(const void* object, const char* name, std::function<void*()> manage,
                 SvmBlock::Kind kind, cl_device_id owner)
    : name_(name),
      manage_(std::move(manage)),
      kind_(kind),
      owner_(owner),
      hooked_(&HookedDriverOf(object)),
      table_(DriverOf(object)),
      outer_(std::exchange(current_call, this)) {
  TakeExtension(object, kMemcpy, table_.clEnqueueSVMMemcpy);
  TakeExtension(object, kMemFill, table_.clEnqueueSVMMemFill);
  TakeExtension(object, kSetPointer, table_.clSetKernelArgSVMPointer);
  table_.clSVMAlloc = [](auto...) { return current_call->manage_(); };
  table_.clSVMFree = [](auto...) { current_call->manage_(); };
  StandInForDriver(hooked_, &table_);
}

UsmCall::~UsmCall() {
  current_call = outer_;
  outer_ != nullptr ? StandInForDriver(outer_->hooked_, &outer_->table_)
                    : StandInForDriver(nullptr, nullptr);
}

SvmBlock::Kind UsmCall::KindOfBlock() {
  return current_call != nullptr ? current_call->kind_ : SvmBlock::Kind::kSvm;
}

cl_device_id UsmCall::OwnerOfBlock() {
  return current_call != nullptr ? current_call->owner_ : nullptr;
}

const char* UsmCall::NameOr(const char* other) {
  return current_call != nullptr ? current_call->name_ : other;
}

void HookUsm() {
  HookTwin<&Table::clEnqueueSVMMemcpy, &kMemcpy>();
  HookTwin<&Table::clEnqueueSVMMemFill, &kMemFill>();
  HookTwin<&Table::clSetKernelArgSVMPointer, &kSetPointer>();
  HookExtension(kMemset, Memset);
  HookExtension(kHostAlloc, AllocateInHost);
  HookExtension(kAllocs[0], AllocateOnDevice<0>);
  HookExtension(kAllocs[1], AllocateOnDevice<1>);
  HookExtension(kFrees[0], Free<0>);
  HookExtension(kFrees[1], Free<1>);
}

}  // namespace clgate::recorder
