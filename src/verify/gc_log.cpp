#include "verify/gc_log.h"

#include <algorithm>

#include "verify/scan.h"

namespace ergoguard::verify {
namespace {

using jvm::Collector;

constexpr std::pair<std::string_view, Collector> kAnnouncements[] = {
    {"Using Serial", Collector::Serial},
    {"Using Parallel", Collector::Parallel},
    {"Using G1", Collector::G1},
    {"Initializing The Z Garbage Collector", Collector::Z},
    {"Using The Z Garbage Collector", Collector::Z},
    {"Using Shenandoah", Collector::Shenandoah},
    {"Using Concurrent Mark Sweep", Collector::CMS},
    {"Using Epsilon", Collector::Epsilon},
    {"Using Epsilon GC", Collector::Epsilon}};

// JDK 8 never names its collector, but each has its own words for its spaces.
constexpr std::pair<std::string_view, Collector> kJdk8Signs[] = {{"[DefNew", Collector::Serial},
                                                                 {"[Tenured", Collector::Serial},
                                                                 {"[PSYoungGen", Collector::Parallel},
                                                                 {"[GC pause", Collector::G1},
                                                                 {"[CMS", Collector::CMS}};

Collections& collectionsOf(JvmOutput& output) {
  return output.collections ? *output.collections : output.collections.emplace();
}

void countFull(std::string_view line, Collections& collections) {
  constexpr std::string_view kRequests[] = {"(System.gc())", "Initiated GC)", "(Diagnostic Command)", "(JvmtiEnv"};
  ++collections.full;
  if (std::ranges::any_of(kRequests, [line](std::string_view cause) { return contains(line, cause); })) {
    ++collections.requestedFull;
  }
}

// The whole of `text` as "256M".
std::optional<std::int64_t> loggedBytes(std::string_view text) {
  const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view("BKMG").find(text.back());
  if (unit == std::string_view::npos) return std::nullopt;
  const std::optional<std::int64_t> count = parseInteger(text.substr(0, text.size() - 1));
  const std::size_t shift = 10 * unit;
  return count > 0 && *count < (std::int64_t{1} << 50 >> shift) ? std::optional(*count << shift) : std::nullopt;
}

void keep(std::optional<std::int64_t>& field, std::optional<std::int64_t> value) {
  if (value) field = value;
}

void readStartupLine(std::string_view message, Observed& observed) {
  const auto valueOf = [message](std::string_view key) {
    return message.starts_with(key) ? message.substr(key.size()) : std::string_view();
  };
  if (const std::string_view version = valueOf("Version: "); version.ends_with(" (release)")) {
    if (const auto jdk = jvm::parseJdk(version.substr(0, version.find(' ')))) observed.jdk = *jdk;
  }
  keep(observed.cpus, numberAfter(valueOf("CPUs: "), " total, "));
  keep(observed.memoryBytes, loggedBytes(valueOf("Memory: ")));
  keep(observed.parallelWorkers, parseInteger(valueOf("Parallel Workers: ")));
  keep(observed.concurrentWorkers, parseInteger(valueOf("Concurrent Workers: ")));
  for (const std::string_view key : {"Heap Max Capacity: ", "Max Capacity: "}) {
    if (const auto bytes = loggedBytes(valueOf(key))) {
      observed.maxHeapBytes = bytes;
      observed.heapSlackBytes = 0;
    }
  }
  // JDK 11 gives the heap only here, cut to whole megabytes.
  const auto reserved = numberAfter(valueOf("Heap address: "), "size: ");
  if (reserved && *reserved < kGi && (!observed.maxHeapBytes || observed.heapSlackBytes > 0)) {
    observed.maxHeapBytes = *reserved * kMi;
    observed.heapSlackBytes = kMi - 1;
  }
}

// `event` is what follows "GC(12) ".
void readEvent(std::string_view event, JvmOutput& output) {
  Collections& collections = collectionsOf(output);
  const bool isG1 = output.observed.gc == Collector::G1;
  if (event.starts_with("Using ") && event.ends_with(" for evacuation")) {
    keep(output.observed.parallelWorkers, numberAfter(event, " workers of "));
  } else if (event.starts_with("Using ") && event.ends_with(" for marking")) {
    keep(output.observed.concurrentWorkers, numberAfter(event, " workers of "));
  } else if (event == "To-space exhausted") {
    ++collections.toSpaceExhausted;
  }
  // A collection is logged as it starts and again, with its sizes, as it ends.
  if (!contains(event, "->")) return;
  if (contains(event, "(Evacuation Failure)") || contains(event, "(Evacuation Failure: Allocation")) {
    ++collections.toSpaceExhausted;
  }
  if (event.starts_with("Pause Young (Mixed)") || event.starts_with("Pause Mixed")) {
    ++collections.mixed;
  } else if (event.starts_with("Pause Young") || event.starts_with("Minor Collection") ||
             (isG1 && event.starts_with("Pause Initial Mark"))) {
    ++collections.young;
  } else if (event.starts_with("Pause Full")) {
    countFull(event, collections);
  }
}

void readJdk8Event(std::string_view line, Collections& collections) {
  if (contains(line, "[Full GC")) return countFull(line, collections);
  if (contains(line, "[GC (CMS ")) return;
  ++(contains(line, "(mixed)") ? collections.mixed : collections.young);
  // A young collection that found no room goes on as a full one, on the same line.
  if (contains(line, "[Tenured") || contains(line, "[CMS:")) ++collections.full;
}

}  // namespace

void readUnifiedLog(std::string_view message, JvmOutput& output) {
  Observed& observed = output.observed;
  if (message.starts_with("GC(")) return readEvent(textAfter(message, ") "), output);
  const auto* announced = std::ranges::find(kAnnouncements, message, &std::pair<std::string_view, Collector>::first);
  if (announced == std::end(kAnnouncements)) {
    // Until the collector has spoken, a line such as "Memory: 512M" is the application's.
    if (output.collections) readStartupLine(message, observed);
    return;
  }
  // Another collector is another run, of which the earlier figures say nothing.
  if (observed.gc && observed.gc != announced->second) observed = {};
  observed.gc = announced->second;
  observed.starts.reset();
  collectionsOf(output);
}

void readJdk8Log(std::string_view line, JvmOutput& output) {
  Observed& observed = output.observed;
  if (line.starts_with("Memory: ") && contains(line, "k page, physical ")) {
    if (const auto kibibytes = numberAfter(line, "physical ")) observed.memoryBytes = *kibibytes * kKi;
    collectionsOf(output);
  } else if (contains(line, " VM (") && contains(line, " JRE (")) {
    const std::optional<std::int64_t> update = numberAfter(line, "(1.8.0_");
    if (const auto jdk = jvm::parseJdk(fmt::format("8u{}", update.value_or(-1)))) observed.jdk = *jdk;
  } else if (line.starts_with("[Parallel Time: ")) {
    keep(observed.parallelWorkers, numberAfter(line, "GC Workers: "));
  } else if (contains(line, "[GC (") || contains(line, "[GC pause") || contains(line, "[Full GC")) {
    readJdk8Event(line, collectionsOf(output));
    for (const auto& [sign, collector] : kJdk8Signs) {
      if (contains(line, sign)) observed.gc = collector;
    }
  }
  // Other logging flags can push this to a line of its own.
  if (output.collections && contains(line, "(to-space exhausted)")) ++output.collections->toSpaceExhausted;
}

}  // namespace ergoguard::verify
