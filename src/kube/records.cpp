#include "kube/records.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"
#include "base/units.h"
#include "kube/quantity.h"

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

ByContainer readOriginalLimits(const Pod& pod) { return readRecord(pod, kLimitsRecord); }

std::string describeLimits(const Resources& resources) {
  const std::optional<std::int64_t> bytes = resources.memoryLimitBytes;
  const std::string memory = !bytes ? "none" : *bytes % kMi == 0 ? formatBytes(*bytes) : std::to_string(*bytes);
  return fmt::format("cpu={} memory={}", resources.cpuLimitMillis ? formatCpu(*resources.cpuLimitMillis) : "none",
                     memory);
}

std::optional<Resources> parseLimits(std::string_view text) {
  Resources resources;
  const auto read = [&](std::string_view label, auto parse, std::optional<std::int64_t>& limit) {
    if (!take(text, label)) return false;
    const std::string_view value = takeWhile(text, [](char c) { return c != ' '; });
    if (const Result<std::int64_t> parsed = parse(value); parsed && *parsed > 0) limit = *parsed;
    return limit || value == "none";
  };
  const bool whole =
      read("cpu=", parseMillis, resources.cpuLimitMillis) && read(" memory=", parseBytes, resources.memoryLimitBytes);
  return whole ? std::optional(resources) : std::nullopt;
}

}  // namespace ergoguard::kube
