#include "base/units.h"

#include <array>

#include <fmt/core.h>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard {

std::string formatBytes(std::int64_t bytes) {
  const auto in = [bytes](std::int64_t unit, std::string_view suffix) {
    const std::int64_t rest = bytes % unit;
    if (rest == 0) return std::to_string(bytes / unit).append(suffix);
    const std::int64_t tenths = bytes / unit * 10 + (rest * 10 + unit / 2) / unit;
    return std::to_string(tenths / 10).append(1, '.').append(std::to_string(tenths % 10)).append(suffix);
  };
  if (bytes < kKi) return in(1, "");
  if (bytes < kMi) return in(kKi, "Ki");
  return bytes % kGi == 0 || bytes > 10 * kGi ? in(kGi, "Gi") : in(kMi, "Mi");
}

Result<std::chrono::seconds> parseDuration(std::string_view text) {
  constexpr std::array<std::int64_t, 5> kSeconds = {1, 60, 3600, 86'400, 7 * 86'400};
  std::int64_t total = 0;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    const std::int64_t count = parseInteger(takeWhile(rest, isDigit)).value_or(-1);
    const std::size_t unit = rest.empty() ? std::string_view::npos : std::string_view("smhdw").find(rest.front());
    if (count < 0 || count > 1'000'000'000 || unit == std::string_view::npos)
      return fail("expected a time such as 30m or 7d, found {}", inQuotes(text));
    total = std::min<std::int64_t>(total + count * kSeconds[unit], 1'000'000'000);
  }
  if (total < 1 || total > 366 * 86'400) return fail("expected 1s to 366d, found {}", inQuotes(text));
  return std::chrono::seconds(total);
}

std::string formatCpu(std::int64_t millis) {
  return millis % 1000 == 0 ? fmt::format("{}", millis / 1000) : fmt::format("{}m", millis);
}

}  // namespace ergoguard
