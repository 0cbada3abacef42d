#include "check/check.h"

#include <optional>

#include "check/owners.h"
#include "check/pairing.h"

namespace ergoguard::check {
namespace {

std::deque<Row> judgeAll(Judge& judge, const input::Manifests& input, const input::Manifests& base) {
  const std::vector<const input::Manifest*> earlier = pairWithBase(input, base);
  std::deque<Row> rows;
  for (std::size_t index = 0; index < earlier.size(); ++index) {
    const input::Manifest& manifest = input.workloads[index];
    const auto previous = earlier[index] != nullptr ? std::optional(Located{*earlier[index], base}) : std::nullopt;
    policy::Verdict verdict = judge.judge({manifest, input}, previous ? &*previous : nullptr);
    for (std::size_t container = 0; container < verdict.containers.size(); ++container) {
      rows.push_back({&manifest, manifest.containerLines[container], std::move(verdict.containers[container])});
    }
  }
  foldByOwner(rows);
  return rows;
}

}  // namespace

Report checkManifests(Judge& judge, const input::Manifests& input, const input::Manifests& base) {
  Report report{.rows = judgeAll(judge, input, base), .notes = judge.takeNotes()};
  for (const input::InputError& broken : input.errors) report.errors.push_back(broken.error);
  for (const input::InputError& broken : base.errors) {
    if (broken.inNamedFile) {
      report.errors.push_back(broken.error);
    } else {
      // The change that mends a broken file must be able to pass.
      report.notes.emplace_back(broken.error).cause += "; left out of the base";
    }
  }
  report.notes.insert(report.notes.end(), input.passedOver.begin(), input.passedOver.end());
  return report;
}

}  // namespace ergoguard::check
