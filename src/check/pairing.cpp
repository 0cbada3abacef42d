#include "check/pairing.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"

namespace ergoguard::check {
namespace {

struct Namesakes {
  std::vector<std::size_t> now;
  std::vector<std::size_t> before;
};

// The workload's identity, and the last `depth` parts of its path.
std::string identityWithin(const input::Manifest& manifest, std::size_t depth) {
  const kube::Workload& workload = manifest.workload;
  std::string key = fmt::format("{}/{}/{}/{}", workload.kind, input::namespaceOrDefault(workload.namespaceName),
                                workload.name, workload.part);
  const std::vector<std::string_view> parts = split(manifest.scope(), "/");
  for (std::size_t i = parts.size() - std::min(depth, parts.size()); i < parts.size(); ++i)
    key.append("/").append(parts[i]);
  return key;
}

}  // namespace

std::vector<const input::Manifest*> pairWithBase(const input::Manifests& input, const input::Manifests& base) {
  std::vector<const input::Manifest*> earlier(input.workloads.size());
  std::vector<bool> taken(base.workloads.size());
  std::size_t deepest = 0;
  for (const input::Manifest& manifest : base.workloads)
    deepest = std::max(deepest, split(manifest.scope(), "/").size());
  for (std::size_t depth = deepest + 1; depth-- > 0;) {
    std::unordered_map<std::string, Namesakes> groups;
    for (std::size_t i = 0; i < taken.size(); ++i) {
      if (!taken[i]) groups[identityWithin(base.workloads[i], depth)].before.push_back(i);
    }
    if (groups.empty()) break;
    for (std::size_t i = 0; i < earlier.size(); ++i) {
      if (earlier[i] == nullptr) groups[identityWithin(input.workloads[i], depth)].now.push_back(i);
    }
    for (const auto& [key, group] : groups) {
      if (group.now.size() != group.before.size()) continue;
      for (std::size_t i = 0; i < group.now.size(); ++i) {
        earlier[group.now[i]] = &base.workloads[group.before[i]];
        taken[group.before[i]] = true;
      }
    }
  }
  return earlier;
}

}  // namespace ergoguard::check
