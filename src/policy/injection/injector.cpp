#include "policy/injection/injector.h"

#include <algorithm>

#include "base/text.h"
#include "policy/injection/edit.h"
#include "policy/injection/trial.h"
#include "policy/sizing.h"

namespace ergoguard::policy {
namespace {

// Why the container gets no flag at all.
std::optional<Skip> obstacleTo(const Subject& subject, const Caution& caution, const Settings& settings) {
  const launch::Launch& launch = subject.launch;
  if (settings.launch.allowOptOut && subject.optOut.injection) return Skip{"opted-out", "ergoguard.io/inject is false"};
  if (launch.wayIn.state == launch::Knowledge::State::OutOfReach) return Skip{"tool-options", launch.wayIn.why};
  const auto inside = std::ranges::find(launch.unread, launch::UnreadSource::Kind::Inside, &launch::UnreadSource::kind);
  if (inside != launch.unread.end()) return Skip{"unreadable", inside->description + " cannot be read"};
  if (caution.imageIsLate && literalToolOptions(subject.container) == nullptr)
    return Skip{"unknown-image", "the image's lookup failed, and it may set JAVA_TOOL_OPTIONS"};
  if (settings.requireKnownImage && !launch.imageEnvironmentKnown)
    return Skip{"unknown-image", "the image's environment is not known"};
  return std::nullopt;
}

std::optional<Skip> obstacleToCollector(const Subject& subject) {
  if (subject.launch.collector.hasSign()) return Skip{"collector-named", subject.launch.collector.why};
  if (subject.prediction.collectorMentioned) return Skip{"collector-named", "an option rules out a collector"};
  return std::nullopt;
}

std::string collectorFlags(const launch::Launch& launch, bool safeMode) {
  using State = launch::Knowledge::State;
  if (launch.wayIn.state <= (safeMode ? State::Proved : State::Unseen)) return "-XX:+UseG1GC";
  // This flag yields to a collector named out of sight, but it has an end date.
  const bool mayBeGone = launch.jdk.assumed || !has(launch.jdk.newest, jvm::Feature::ServerClassFlag);
  return fmt::format("{}-XX:+AlwaysActAsServerClassMachine", mayBeGone ? "-XX:+IgnoreUnrecognizedVMOptions " : "");
}

// Empty where the heap is not ours to set.
std::string heapFlag(const Subject& subject, bool safeMode, const HeapInjection& settings) {
  const launch::Launch& launch = subject.launch;
  // Several containers may each see the whole of a Pod-level limit.
  const std::optional<std::int64_t> ownLimit = subject.container.resources.memoryLimitBytes;
  const bool named = subject.prediction.heapMentioned || launch.heap.hasSign();
  // Also where the limit is above the assumed node's memory: the real node is then likely larger.
  const bool seesLimit = subject.prediction.blindness == jvm::Blindness::None;
  if (!settings.enabled || !ownLimit || named || !seesLimit) return "";
  const bool mayBeatFraction = !launch.unread.empty() && has(launch.jdk.oldest, jvm::Feature::RamFraction);
  if (safeMode && (launch.jdk.assumed || mayBeatFraction)) return "";
  // Each JVM that runs beside it would take the same share.
  if (std::ranges::count(launch.otherJvms, launch::OtherJvm::Runs::Beside, &launch::OtherJvm::runs) > 0) return "";

  // An unnamed collector changes with the limit. Leaving room for G1 at every size keeps the share from falling there.
  Sizing sizing = likelyScenario(subject).sizing();
  if (!subject.prediction.collectorOption) sizing = sizing.withCollector(jvm::Collector::G1);
  const std::int64_t request = subject.container.resources.memoryRequestBytes.value_or(*ownLimit);
  const std::int64_t room = settings.withinRequest && request > 0 ? std::min(request, *ownLimit) : *ownLimit;
  const auto permille = static_cast<int>(1.0L * sizing.heapPermille(room, settings) * room / *ownLimit);
  return permille > 0 ? heapShareFlag(permille) : "";
}

void addFlags(Subject& subject, std::string_view ours, const Caution& caution, const Settings& settings) {
  const Scenario unpatched = likelyScenario(subject);
  if (!subject.isLongRunning() || !unpatched.prediction.starts()) return;
  const bool onSerial = unpatched.fallsToSerial();
  if (auto obstacle = obstacleTo(subject, caution, settings)) {
    if (onSerial) subject.skip = std::move(obstacle);
    return;
  }
  if (onSerial) subject.skip = obstacleToCollector(subject);
  const std::string collector = onSerial && !subject.skip ? collectorFlags(subject.launch, caution.safeMode) : "";
  const std::string heap = heapFlag(subject, caution.safeMode, settings.heap);

  const auto attempt = [&](const std::string& withCollector, const std::string& withHeap) -> std::optional<Skip> {
    Injection injection = editFor(subject, std::string(trim(withCollector + " " + withHeap)), ours);
    injection.collector = !withCollector.empty();
    injection.heap = !withHeap.empty();
    tl::expected<Patched, Skip> patched = tryFlags(unpatched, injection, caution.safeMode);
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

// Takes the flags of an earlier pass out of the subject, and returns them. A copy of a Pod may have the record alone.
std::string takeBackOurs(Subject& subject) {
  std::optional<jvm::OptionString>& variable = subject.launch.invocation.toolOptions;
  const kube::EnvVar* literal = literalToolOptions(subject.container);
  if (!variable || literal == nullptr || withoutWords(literal->value, variable->injected) == literal->value) return "";
  variable->text = withoutWords(variable->text, variable->injected);
  subject.prediction = predict(subject.launch.jdk.likely, subject.launch.invocation, subject.machine);
  return std::exchange(variable->injected, "");
}

}  // namespace

void inject(Subject& subject, const Caution& caution, const Settings& settings) {
  const std::string ours = takeBackOurs(subject);
  addFlags(subject, ours, caution, settings);
  if (ours.empty()) return;
  if (!subject.injection) {
    subject.injection = editFor(subject, "", ours);
  } else if (subject.injection->flags == ours) {
    subject.injection.reset();
  }
}

}  // namespace ergoguard::policy
