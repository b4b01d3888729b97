#pragma once

namespace clgate::remote {

// `clgate agent`: serves the clgate that is at the other end of the standard input and output,
// until that input ends. It then leaves no process and no temporary file.
void RunAgent();

}  // namespace clgate::remote
