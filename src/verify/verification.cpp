#include "verify/verification.h"

#include <algorithm>

#include "base/text.h"

namespace ergoguard::verify {
namespace {

std::vector<std::string> describeCollections(const Collections& counts) {
  std::vector<std::string> lines = {
      fmt::format("{} young, {} mixed, {} full", counts.young, counts.mixed, counts.full)};
  const auto warn = [&](std::int64_t count, std::string_view what, std::string_view meaning) {
    if (count > 0) lines.push_back(fmt::format("warning: {}{}", counted(count, what), meaning));
  };
  warn(counts.full - counts.requestedFull, "full collection",
       " that the JVM needed: the heap or metaspace ran out of room");
  warn(counts.requestedFull, "full collection", " that System.gc() or a tool asked for");
  warn(counts.toSpaceExhausted, "to-space exhaustion", ": G1 had no free region to copy live objects to");
  return lines;
}

bool isCompared(const Comparison& row) { return !row.observed.empty() && !row.predicted.empty(); }

}  // namespace

Result<Verification> verifyOutput(std::istream& in, const policy::ContainerVerdict& verdict) {
  const Result<JvmOutput> read = readJvmOutput(in, verdict.container->name);
  if (!read) return fail(read.error());
  const JvmOutput& output = *read;
  const Observed& observed = output.observed;
  if (!observed.starts && !observed.gc && !observed.maxHeapBytes && !output.collections) {
    return fail(
        "standard input holds no GC log or flags of container {}; give it -Xlog:gc*, "
        "a JDK 8 GC log, -XX:+PrintFlagsFinal or jcmd VM.flags",
        inQuotes(verdict.container->name));
  }
  Verification result{.firstPod = output.hasOtherPods ? output.pod : "",
                      .comparisons = compare(observed, *verdict.prediction, verdict),
                      .causes = likelyCauses(output, verdict)};
  result.compared = static_cast<int>(std::ranges::count_if(result.comparisons, isCompared));
  result.differences = countDifferences(result.comparisons);
  if (output.collections) result.collections = describeCollections(*output.collections);
  return result;
}

}  // namespace ergoguard::verify
