#include "report/memory.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"

namespace ergoguard::report {

nlohmann::ordered_json toJson(const std::optional<jvm::OutsideHeap>& outside) {
  if (!outside) return nullptr;
  auto parts = nlohmann::ordered_json::array();
  for (const auto& [name, bytes] : outside->parts) {
    if (bytes > 0) parts.push_back({{"name", name}, {"bytes", bytes}});
  }
  return {{"lowBytes", outside->lowBytes},
          {"likelyBytes", outside->likelyBytes},
          {"highBytes", outside->highBytes},
          {"source", toString(outside->source)},
          {"parts", std::move(parts)}};
}

void writeMemoryBar(std::int64_t heapBytes, const jvm::OutsideHeap& outside, std::optional<std::int64_t> limitBytes,
                    const Output& output) {
  constexpr double kWidth = 50;
  const auto whole = static_cast<double>(std::max(heapBytes + outside.highBytes, limitBytes.value_or(0)));
  const auto columnOf = [&](std::int64_t bytes) {
    return static_cast<std::size_t>(std::lround(kWidth * static_cast<double>(bytes) / whole));
  };
  std::string bar(columnOf(heapBytes), '#');
  bar.resize(columnOf(heapBytes + outside.likelyBytes), '=');
  bar.resize(columnOf(heapBytes + outside.highBytes), '-');
  bar.resize(static_cast<std::size_t>(kWidth), ' ');
  std::string legend = fmt::format("# heap {}   = the rest, likely {}   - up to {}", formatBytes(heapBytes),
                                   formatBytes(outside.likelyBytes), formatBytes(outside.highBytes));
  if (limitBytes) {
    bar.insert(bar.begin() + static_cast<std::ptrdiff_t>(columnOf(*limitBytes)), '|');
    legend += "   | limit " + formatBytes(*limitBytes);
  }
  writeSection("Memory", {bar, legend}, output);
}

}  // namespace ergoguard::report
