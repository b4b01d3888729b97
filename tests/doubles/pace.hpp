#pragma once

namespace clgate::test {

// The factor on the toy suite's times. It lives in a shared library, as a user's code may.
extern "C" unsigned Pace();

}  // namespace clgate::test
