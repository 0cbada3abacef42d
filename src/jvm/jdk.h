#pragma once

#include <compare>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace ergoguard::jvm {

// 17.0.3 is {17, 3}, and 8u372 is {8, 372}.
struct Jdk {
  static constexpr int kNewestUpdate = std::numeric_limits<int>::max();

  int major = 21;
  int update = kNewestUpdate;

  auto operator<=>(const Jdk&) const = default;
};

// Takes "21", "17.0.3", "8u372", "1.8.0_372", and such forms with a build suffix. A bare major is its newest update.
Result<Jdk> parseJdk(std::string_view text);

// "21", "17.0.3" or "8u372".
std::string toString(Jdk jdk);

// One JDK for each stretch of releases that the model tells apart, oldest first.
std::span<const Jdk> distinctJdks();

// Whether real JVMs of this major release have tested the model.
bool isVerified(Jdk jdk);

// What a caller needs to know in order to name a flag that works.
enum class Feature {
  RamPercentage,     // -XX:MaxRAMPercentage and its kin.
  RamFraction,       // -XX:MaxRAMFraction and its kin, which a percentage overrides wherever it stands.
  ContainerSupport,  // -XX:+UseContainerSupport and -XX:ActiveProcessorCount.
  ServerClassFlag,   // -XX:+AlwaysActAsServerClassMachine has its effect.
};

bool has(Jdk jdk, Feature feature);

}  // namespace ergoguard::jvm
