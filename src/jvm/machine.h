#pragma once

#include <cstdint>
#include <optional>

#include "base/units.h"

namespace ergoguard::jvm {

enum class Cgroup { V1, V2 };

// How the container runtime turns CPU shares into a cgroup v2 weight. Quadratic is runc 1.3.2 and crun 1.23 onward.
enum class CpuWeight { Linear, Quadratic };

struct Node {
  int cpus = 16;
  std::int64_t memoryBytes = 64 * kGi;
  Cgroup cgroup = Cgroup::V2;
  CpuWeight cpuWeight = CpuWeight::Linear;
  // False for a kernel, 6.12 or later, whose /proc/cgroups lists neither cpuset nor memory.
  bool v1Controllers = true;
  bool isX86 = true;  // The model is tested on no other architecture.

  auto operator<=>(const Node&) const = default;
};

// What the container's own cgroup is given. A missing CPU request takes the limit.
struct Limits {
  std::optional<std::int64_t> cpuMillis;
  std::optional<std::int64_t> cpuRequestMillis;
  std::optional<std::int64_t> memoryBytes;

  bool operator==(const Limits&) const = default;
};

struct Machine {
  Node node;
  Limits limits;
};

}  // namespace ergoguard::jvm
