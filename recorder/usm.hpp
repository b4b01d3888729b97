#pragma once

#include <functional>

#include "recorder/objects.hpp"

namespace clgate::recorder {

// Intel's unified shared memory works as SVM does, with functions of its own. While this object
// lives, the driver's SVM functions are those of USM for the calling thread. So every hook for SVM
// serves USM too.
class UsmCall {
 public:
  // `object` is any of the driver's, and `name` the function that the program has called.
  // `manage` stands in for allocating a block of this `kind`, or for freeing one. The `owner` is
  // the device that a block is allocated for.
  UsmCall(const void* object, const char* name, std::function<void*()> manage = {},
          SvmBlock::Kind kind = SvmBlock::Kind::kUsm, cl_device_id owner = nullptr);
  UsmCall(const UsmCall&) = delete;
  UsmCall& operator=(const UsmCall&) = delete;
  ~UsmCall();

  // These tell of the calling thread's current call, if it is one of USM.
  static SvmBlock::Kind KindOfBlock();
  static cl_device_id OwnerOfBlock();
  static const char* NameOr(const char* other);

 private:
  const char* name_;
  std::function<void*()> manage_;
  SvmBlock::Kind kind_;
  cl_device_id owner_;
  const cl_icd_dispatch* hooked_;
  cl_icd_dispatch table_;
  const UsmCall* outer_;
};

}  // namespace clgate::recorder
