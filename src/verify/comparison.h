#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/verdict.h"
#include "verify/observation.h"

namespace ergoguard::verify {

enum class Aspect { Starts, Collector, Cpus, Heap, ParallelWorkers, ConcurrentWorkers };

// One thing that a JVM picks. A side is empty where it is unknown, and then the two do not differ.
struct Comparison {
  Aspect aspect;
  std::string observed;
  std::string predicted;
  bool differs = false;
};

// `verdict` tells which parts of `prediction` are known.
std::vector<Comparison> compare(const Observed& observed, const jvm::Prediction& prediction,
                                const policy::ContainerVerdict& verdict);

int countDifferences(const std::vector<Comparison>& comparisons);

// Why the JVM differs from the verdict's prediction, one clause each. Empty where it does not.
std::vector<std::string> likelyCauses(const JvmOutput& output, const policy::ContainerVerdict& verdict);

}  // namespace ergoguard::verify
