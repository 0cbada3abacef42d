#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "base/result.h"
#include "verify/comparison.h"

namespace ergoguard::verify {

struct Verification {
  std::string firstPod;  // Whose lines were read, where the input has those of several Pods.
  std::vector<Comparison> comparisons;
  int compared = 0;  // Those of which both sides are known.
  int differences = 0;
  std::vector<std::string> causes;
  std::vector<std::string> collections;  // Their counts, then warnings. Empty without a GC log.
};

// Sets a JVM's output beside the verdict on its container, which must have a prediction.
Result<Verification> verifyOutput(std::istream& in, const policy::ContainerVerdict& verdict);

}  // namespace ergoguard::verify
