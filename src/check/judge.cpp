#include "check/judge.h"

#include "base/date.h"

namespace ergoguard::check {

policy::Verdict Judge::judge(const Located& now, const Located* previous) {
  const auto gather = [&](const Located& version) {
    launch::Facts facts = version.input.factsFor(version.manifest);
    if (options_.lookups) lookUpImages(version.manifest.workload, facts);
    return facts;
  };
  const launch::Facts facts = gather(now);
  const launch::Facts previousFacts = previous != nullptr ? gather(*previous) : launch::Facts{};
  const bool admitted = now.manifest.isLive && now.manifest.workload.isPod();
  return policy::evaluate({.workload = now.manifest.workload,
                           .previous = previous != nullptr ? &previous->manifest.workload : nullptr,
                           .facts = facts,
                           .mode = options_.mode,
                           .stage = admitted ? policy::Stage::Admitted : policy::Stage::Planned,
                           .previousFacts = &previousFacts,
                           .today = today()},
                          options_.policy);
}

void Judge::lookUpImages(const kube::Workload& workload, launch::Facts& facts) {
  options_.onLookup(&workload);
  launch::Facts found = options_.lookups->gather(workload, nullptr);
  options_.onLookup(nullptr);
  // Without its image a JVM may go unseen, and then no finding would mention the failure.
  for (const std::string& failure : found.failedLookups) {
    if (failures_.insert(failure).second) notes_.push_back({.cause = "lookup failed: " + failure});
  }
  facts.images = std::move(found.images);
  facts.lateImages = std::move(found.lateImages);
  facts.failedLookups = std::move(found.failedLookups);
}

}  // namespace ergoguard::check
