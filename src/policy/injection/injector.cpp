#include "policy/injection/injector.h"

#include <algorithm>

#include "base/text.h"
#include "policy/injection/trial.h"
#include "policy/opt_out.h"
#include "policy/sizing.h"

namespace ergoguard::policy {
namespace {

// Why the container gets no flag at all.
std::optional<Skip> obstacleTo(const Subject& subject, const Settings& settings) {
  const launch::Launch& launch = subject.launch;
  if (settings.launch.allowOptOut && readOptOut(subject.pod, subject.container).injection) {
    return Skip{"opted-out", "ergoguard.io/inject is false"};
  }
  if (launch.wayIn.state == launch::Knowledge::State::OutOfReach) return Skip{"tool-options", launch.wayIn.why};
  if (!launch.unread.empty()) return Skip{"unreadable", launch.unread.front().description + " cannot be read"};
  return std::nullopt;
}

std::optional<Skip> obstacleToCollector(const Scenario& scenario) {
  const launch::Knowledge& collector = scenario.subject.launch.collector;
  if (collector.hasSign()) return Skip{"collector-named", collector.why};
  if (scenario.prediction.collectorMentioned) return Skip{"collector-named", "an option rules out a collector"};
  return std::nullopt;
}

std::string collectorFlags(const launch::Launch& launch, bool cautious) {
  if (!cautious || launch.wayIn.state == launch::Knowledge::State::Proved) return "-XX:+UseG1GC";
  // This flag yields to a collector named out of sight, but it has an end date.
  const bool mayBeGone = launch.jdk.assumed || !has(launch.jdk.newest, jvm::Feature::ServerClassFlag);
  return fmt::format("{}-XX:+AlwaysActAsServerClassMachine", mayBeGone ? "-XX:+IgnoreUnrecognizedVMOptions " : "");
}

// Empty where the heap is not ours to set.
std::string heapFlag(const Scenario& scenario, bool cautious, const HeapInjection& settings) {
  const launch::Launch& launch = scenario.subject.launch;
  // Several containers may each see the whole of a Pod-level limit.
  const std::optional<std::int64_t> ownLimit = scenario.subject.container.resources.memoryLimitBytes;
  const bool named = scenario.prediction.heapMentioned || launch.heap.hasSign();
  // Also where the limit is above the assumed node's memory: the real node is then likely larger.
  const bool seesLimit = scenario.prediction.blindness == jvm::Blindness::None;
  if (!settings.enabled || !ownLimit || named || !seesLimit || (cautious && launch.jdk.assumed)) return "";
  const int permille = injectedPermille(*ownLimit, settings);
  return permille > 0 ? heapShareFlag(permille) : "";
}

Injection editFor(const Subject& subject, const std::string& collector, const std::string& heap) {
  Injection injection{
      .flags = std::string(trim(collector + " " + heap)), .collector = !collector.empty(), .heap = !heap.empty()};
  const std::vector<kube::EnvVar>& env = subject.container.env;
  const auto entry = std::ranges::find(env, jvm::kToolOptions, &kube::EnvVar::name);
  if (entry != env.end()) injection.envIndex = entry - env.begin();
  // The kubelet expands $(VAR) in the Pod's value, and must not in the image's.
  const std::string kept = entry != env.end() ? entry->value : replaceAll(subject.launch.imageToolOptions, "$", "$$");
  injection.toolOptions = kept.empty() ? injection.flags : injection.flags + " " + kept;
  return injection;
}

}  // namespace

void inject(Subject& subject, bool cautious, const Settings& settings) {
  const Scenario unpatched = likelyScenario(subject);
  if (!subject.isLongRunning() || !unpatched.prediction.starts()) return;
  const bool onSerial = unpatched.fallsToSerial();
  if (auto obstacle = obstacleTo(subject, settings)) {
    if (onSerial) subject.skip = std::move(obstacle);
    return;
  }
  if (onSerial) subject.skip = obstacleToCollector(unpatched);
  const std::string collector = onSerial && !subject.skip ? collectorFlags(subject.launch, cautious) : "";
  const std::string heap = heapFlag(unpatched, cautious, settings.heap);

  const auto attempt = [&](const std::string& withCollector, const std::string& withHeap) -> std::optional<Skip> {
    Injection injection = editFor(subject, withCollector, withHeap);
    tl::expected<Patched, Skip> patched = tryFlags(unpatched, injection, cautious);
    if (!patched) return std::move(patched.error());
    subject.injection = std::move(injection);
    subject.launch.invocation = std::move(patched->invocation);
    subject.withoutInjection = std::exchange(subject.prediction, std::move(patched->prediction));
    return std::nullopt;
  };
  // Where the two cannot go in together, one does not hold back the other.
  if (!collector.empty() && !heap.empty() && !attempt(collector, heap)) return;
  if (!collector.empty()) subject.skip = attempt(collector, "");
  if (!subject.injection && !heap.empty()) attempt("", heap);
}

}  // namespace ergoguard::policy
