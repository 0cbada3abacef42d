#include "report/html/plot.h"

#include <cmath>
#include <map>

#include "base/text.h"
#include "base/units.h"

namespace ergoguard::report {
namespace {

// A scale of doublings, with one more step past its end for "no limit".
struct Axis {
  double least;
  int steps;
  double from;
  double to;

  double at(std::optional<std::int64_t> amount) const {
    const double step =
        amount ? std::clamp(std::log2(static_cast<double>(*amount) / least), 0.0, 1.0 * steps) : steps + 1;
    return from + (to - from) * (step + 0.5) / (steps + 2);
  }
  std::optional<std::int64_t> tick(int step) const {
    return step > steps ? std::nullopt : std::optional(static_cast<std::int64_t>(least) << step);
  }
};

constexpr Axis kCpuAxis{125, 8, 70, 950};
constexpr Axis kMemoryAxis{128 * kMi, 9, 330, 10};

std::string labelOf(std::optional<std::int64_t> amount, std::string (*format)(std::int64_t)) {
  return amount ? format(*amount) : "none";
}

std::string gridOf() {
  // A CPU limit is rounded up, so all that is above one CPU counts as two.
  const double right = kCpuAxis.at(1000) + 14;
  const double top = kMemoryAxis.at(jvm::kServerMemoryBytes);
  std::string svg = fmt::format(
      R"(<path class="region" d="M{0} {1}V{2}H{3:.0f}V{4:.0f}H{5}V{1}Z"/><text class="region" x="{6}" y="{7}">Serial, unless a collector is named</text>)",
      kCpuAxis.from, kMemoryAxis.from, kMemoryAxis.to, right, top, kCpuAxis.to, kCpuAxis.from + 10,
      kMemoryAxis.to + 20);
  for (int step = 0; step <= kCpuAxis.steps + 1; ++step) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.0f} {1}V{2}"/><text x="{0:.0f}" y="{3}" text-anchor="middle">{4}</text>)",
        kCpuAxis.at(kCpuAxis.tick(step)), kMemoryAxis.from, kMemoryAxis.to, kMemoryAxis.from + 18,
        labelOf(kCpuAxis.tick(step), formatCpu));
  }
  for (int step = 0; step <= kMemoryAxis.steps + 1; ++step) {
    svg += fmt::format(
        R"(<path class="grid" d="M{1} {0:.0f}H{2}"/><text x="{3}" y="{0:.0f}" dy="4" text-anchor="end">{4}</text>)",
        kMemoryAxis.at(kMemoryAxis.tick(step)), kCpuAxis.from, kCpuAxis.to, kCpuAxis.from - 8,
        labelOf(kMemoryAxis.tick(step), formatBytes));
  }
  return svg +
         R"svg(<text x="510" y="368" text-anchor="middle">CPU limit</text><text transform="translate(12 170)rotate(-90)" text-anchor="middle">Memory limit</text>)svg";
}

}  // namespace

std::string plotOf(const std::vector<const check::Row*>& rows) {
  using Size = std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>>;
  struct Count {
    int all = 0;
    int onSerial = 0;
  };
  std::map<Size, Count> counts;
  int most = 1;
  for (const check::Row* row : rows) {
    Count& count = counts[{row->verdict.machine.limits.cpuMillis, row->verdict.machine.limits.memoryBytes}];
    most = std::max(most, ++count.all);
    count.onSerial += row->collector() == jvm::Collector::Serial ? 1 : 0;
  }
  const auto radius = [most](int count) {
    return std::max(4.0, std::min(6.0 * std::sqrt(most), 15.0) * std::sqrt(1.0 * count / most));
  };
  std::string svg = R"(<svg viewBox="0 0 960 374" role="img" aria-label="JVMs by CPU and memory limit">)" + gridOf();
  std::string onTop;  // Nothing may hide a JVM on Serial.
  for (const auto& [size, count] : counts) {
    std::string& layer = count.onSerial > 0 ? onTop : svg;
    layer += fmt::format(
        R"svg(<g transform="translate({:.1f} {:.1f})"><title>CPU {}, memory {}: {}, {} on Serial</title>)svg",
        kCpuAxis.at(size.first), kMemoryAxis.at(size.second), labelOf(size.first, formatCpu),
        labelOf(size.second, formatBytes), counted(count.all, "JVM"), count.onSerial);
    if (count.onSerial < count.all)
      layer += fmt::format(R"(<circle r="{:.1f}"/>)",
                           std::max(radius(count.all), count.onSerial > 0 ? radius(count.onSerial) + 2 : 0));
    if (count.onSerial > 0) layer += fmt::format(R"(<circle class="serial" r="{:.1f}"/>)", radius(count.onSerial));
    layer += "</g>";
  }
  return svg + onTop + "</svg>";
}

}  // namespace ergoguard::report
