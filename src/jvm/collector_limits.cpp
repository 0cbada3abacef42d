#include "jvm/collector_limits.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>

namespace ergoguard::jvm {
namespace {

constexpr int kAllLater = std::numeric_limits<int>::max();

struct SafeValues {
  double least;
  double most;
};
constexpr SafeValues kNoSafeValue = {1, 0};

struct CollectorLimit {
  std::string_view stem;  // The option up to its value; all of it for a switch.
  Collector collector;
  int firstMajor;  // A row reaches over the majors beside it that were not tried, so those get the worse of two rows.
  int lastMajor;
  SafeValues safe;
};

constexpr CollectorLimit kCollectorLimits[] = {
#include "jvm/collector_limits.inc"
};
static_assert(std::ranges::is_sorted(kCollectorLimits, {}, &CollectorLimit::stem));

std::string_view stemOf(std::string_view option) {
  if (!option.starts_with("-XX:")) return option.substr(0, std::string_view("-Xmx").size());
  const std::size_t equals = option.find('=');
  return equals == std::string_view::npos ? option : option.substr(0, equals + 1);
}

// Decimal digits with a fraction or a unit. Rarer spellings are not read, and so are never shown safe.
std::optional<double> plainValue(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
  const std::string_view suffix = text.substr(end - text.data());
  if (error != std::errc() || suffix.size() > 1) return std::nullopt;
  if (suffix.empty()) return value;
  const std::size_t unit = std::string_view("kKmMgGtT").find(suffix.front());
  if (unit == std::string_view::npos) return std::nullopt;
  return value * static_cast<double>(std::int64_t{1} << (10 * (unit / 2 + 1)));
}

}  // namespace

bool mayStopCollector(Jdk jdk, Collector collector, std::string_view option) {
  const auto applies = [&](const CollectorLimit& row) {
    return row.collector == collector && row.firstMajor <= jdk.major && jdk.major <= row.lastMajor;
  };
  const std::string_view stem = stemOf(option);
  if (const std::size_t hole = stem.find(kUnknownValue); hole != std::string_view::npos) {
    return std::ranges::any_of(kCollectorLimits, [&](const CollectorLimit& row) {
      return applies(row) && row.stem.starts_with(stem.substr(0, hole));
    });
  }
  for (const CollectorLimit* row = std::ranges::lower_bound(kCollectorLimits, stem, {}, &CollectorLimit::stem);
       row != std::end(kCollectorLimits) && row->stem == stem; ++row) {
    if (!applies(*row)) continue;
    const std::optional<double> value = plainValue(option.substr(stem.size()));
    const bool safe = value && row->safe.least <= *value && *value <= row->safe.most;
    if (!safe) return true;
  }
  return false;
}

}  // namespace ergoguard::jvm
