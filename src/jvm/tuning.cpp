#include "jvm/start_failures.h"
#include "jvm/startup.h"

namespace ergoguard::jvm {
namespace {

// The exact least sizes vary with the build and its C library. No build starts under these.
Stop checkLeastSizes(const Startup& startup) {
  const Setting& stack = startup[Flag::StackSize];
  if (stack.on() && stack.value < (startup.has(Trait::TakesSmallStacks) ? 132 : 228) * kKi) {
    return tooSmall(stack.word->toOption(), "stack");
  }
  const Setting& metaspace = startup[Flag::MaxMetaspaceSize];
  if (metaspace.on() && metaspace.value < 16 * kKi) return tooSmall(metaspace.word->toOption(), "metaspace");
  return std::nullopt;
}

Stop checkG1Pauses(const Startup& startup) {
  const Setting& pause = startup[Flag::MaxGCPauseMillis];
  const Setting& interval = startup[Flag::GCPauseIntervalMillis];
  if (pause.off()) return StartFailure{fmt::format("G1 cannot run with {}", cite(*pause.word)), "make it 1 or more"};
  if (!interval || (pause && pause.value < interval.value)) return std::nullopt;
  return StartFailure{
      fmt::format("G1 takes {} only beside a {}pause goal", cite(*interval.word), pause ? "shorter " : ""),
      "set -XX:MaxGCPauseMillis below it"};
}

Stop checkG1Young(const Startup& startup) {
  constexpr std::int64_t kDefaultLeast = 5;
  constexpr std::int64_t kDefaultMost = 60;
  const Setting& least = startup[Flag::G1NewSizePercent];
  const Setting& most = startup[Flag::G1MaxNewSizePercent];
  if ((least ? least.value : kDefaultLeast) <= (most ? most.value : kDefaultMost)) return std::nullopt;
  if (least && most) return above(*least.word, cite(*most.word));
  if (least) {
    return StartFailure{fmt::format("{} is above G1's default most of {}", cite(*least.word), kDefaultMost),
                        fmt::format("set -XX:G1MaxNewSizePercent={} too", least.value)};
  }
  return StartFailure{fmt::format("{} is under G1's default least of {}", cite(*most.word), kDefaultLeast),
                      fmt::format("set -XX:G1NewSizePercent={} too", most.value)};
}

}  // namespace

Stop checkTuning(const Startup& startup, Prediction& prediction) {
  Stop stop = checkLeastSizes(startup);
  if (stop || prediction.gc != Collector::G1) return stop;
  stop = checkG1Pauses(startup);
  return stop ? stop : checkG1Young(startup);
}

}  // namespace ergoguard::jvm
