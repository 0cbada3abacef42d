#include "kube/records.h"

#include <algorithm>

#include "base/text.h"

namespace ergoguard::kube {
namespace {

ByContainer readRecord(const Pod& pod, std::string_view key) {
  constexpr std::size_t kLongerThanAnyOfOurs = 512;
  ByContainer entries;
  const auto record = pod.annotations.find(key);
  if (record == pod.annotations.end()) return entries;
  for (std::string_view rest = record->second; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(';'));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    const std::size_t colon = entry.find(": ");
    if (colon != std::string_view::npos && entry.size() < kLongerThanAnyOfOurs &&
        entries.size() <= 2 * pod.containers.size())
      entries.emplace(trim(entry.substr(0, colon)), trim(entry.substr(colon + 1)));
  }
  return entries;
}

}  // namespace

ByContainer readInjected(const Pod& pod) { return readRecord(pod, kInjectedRecord); }

}  // namespace ergoguard::kube
