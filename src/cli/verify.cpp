#include <algorithm>
#include <ostream>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "check/judge.h"
#include "report/columns.h"
#include "verify/comparison.h"

namespace ergoguard::cli {
namespace {

struct VerifyFlags {
  check::JudgeFlags judge;
  std::string workload;
  std::string container;
};

struct Candidate {
  std::string name;  // "Deployment/orders, container app"
  const input::Manifest* manifest;
  policy::ContainerVerdict verdict;
};

std::vector<Candidate> candidatesIn(const input::Manifests& input, const VerifyFlags& flags, check::Judge& judge) {
  std::vector<Candidate> candidates;
  for (const input::Manifest& manifest : input.workloads) {
    const kube::Workload& workload = manifest.workload;
    const std::string name = fmt::format("{}/{}", workload.kind, workload.name);
    if (!flags.workload.empty() && flags.workload != workload.name && lowercase(flags.workload) != lowercase(name))
      continue;
    for (policy::ContainerVerdict& verdict : judge.judge({manifest, input}, nullptr).containers) {
      if (!flags.container.empty() && flags.container != verdict.container->name) continue;
      candidates.push_back(
          {printable(fmt::format("{}, container {}", name, verdict.container->name)), &manifest, std::move(verdict)});
    }
  }
  const auto isJvm = [](const Candidate& candidate) { return candidate.verdict.launch.isJvm(); };
  if (std::ranges::any_of(candidates, isJvm)) std::erase_if(candidates, std::not_fn(isJvm));
  return candidates;
}

Result<Candidate> onlyOne(std::vector<Candidate> candidates, const VerifyFlags& flags) {
  constexpr std::size_t kMostListed = 8;
  if (candidates.size() == 1) return std::move(candidates.front());
  if (candidates.empty()) {
    return fail("the manifest has no container{}{}", flags.container.empty() ? "" : " " + inQuotes(flags.container),
                flags.workload.empty() ? "" : " in a workload " + inQuotes(flags.workload));
  }
  std::vector<std::string> names;
  names.reserve(candidates.size());
  for (const Candidate& candidate : candidates) names.push_back(names.size() < kMostListed ? candidate.name : "...");
  names.resize(std::min(names.size(), kMostListed + 1));
  return fail("{} containers could be meant; pick one with --container or --workload: {}", candidates.size(),
              join(names, "; "));
}

void writeComparisons(const std::vector<verify::Comparison>& comparisons, const Console& console) {
  constexpr const char* kLabels[] = {"Starts",       "Collector",        "CPUs",
                                     "Maximum heap", "Parallel workers", "Concurrent workers"};
  std::vector<std::vector<report::Cell>> rows = {{{}, {"OBSERVED"}, {"PREDICTED"}}};
  for (const verify::Comparison& row : comparisons) {
    rows.push_back({{kLabels[static_cast<std::size_t>(row.aspect)]},
                    {row.observed.empty() ? "-" : row.observed},
                    {row.predicted.empty() ? "-" : row.predicted},
                    {row.differs ? "differs" : "", true}});
  }
  report::writeColumns(rows, console);
}

std::vector<std::string> describeCollections(const verify::Collections& counts) {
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

ExitStatus verifyContainer(const std::string& name, const policy::ContainerVerdict& verdict, const Console& console) {
  if (!verdict.prediction) return console.report({.cause = name + " does not run HotSpot, so there is no prediction"});
  const verify::JvmOutput output = verify::readJvmOutput(console.in, verdict.container->name);
  const verify::Observed& observed = output.observed;
  if (!observed.starts && !observed.gc && !observed.maxHeapBytes && !output.collections) {
    return console.report(
        {.cause = fmt::format("standard input holds no GC log or flags of container {}; give it -Xlog:gc*, "
                              "a JDK 8 GC log, -XX:+PrintFlagsFinal or jcmd VM.flags",
                              inQuotes(verdict.container->name))});
  }
  console.out << name << (output.hasOtherPods ? ", in the first Pod of the input, " + printable(output.pod) : "")
              << "\n\n";
  const std::vector<verify::Comparison> comparisons = compare(observed, *verdict.prediction, verdict);
  writeComparisons(comparisons, console);
  report::writeSection("Likely cause", likelyCauses(output, verdict), console);
  if (output.collections) report::writeSection("Collections", describeCollections(*output.collections), console);

  const auto compared = std::ranges::count_if(
      comparisons, [](const verify::Comparison& row) { return !row.observed.empty() && !row.predicted.empty(); });
  if (compared == 0) {
    return console.report({.cause = "nothing could be compared; give the log from the JVM's start, or jcmd VM.flags"});
  }
  const int differences = countDifferences(comparisons);
  console.out << (differences == 0
                      ? fmt::format("\nThe JVM agrees with the prediction in {0} of {0} values.\n", compared)
                      : fmt::format("\nThe JVM differs from the prediction in {} of {} values.\n", differences,
                                    compared));
  return differences == 0 ? Passed : Findings;
}

ExitStatus runVerify(const VerifyFlags& flags, const Console& console) {
  if (std::ranges::count(flags.judge.paths, input::kStandardInput) > 0) {
    return console.report({.cause = "standard input is for the JVM's output, so the manifest must be a file"});
  }
  Result<check::Judge> judge = check::Judge::create(flags.judge, console);
  if (!judge) return console.report(judge.error());
  const input::Manifests input = judge->load(flags.judge.paths);
  for (const input::InputError& broken : input.errors) console.report(broken.error);
  if (!input.errors.empty()) return BadInput;
  const Result<Candidate> chosen = onlyOne(candidatesIn(input, flags, *judge), flags);
  if (!chosen) return console.report(chosen.error());
  if (chosen->verdict.launch.runtime != image::Runtime::None)
    return verifyContainer(chosen->name, chosen->verdict, console);

  // The manifest gives no sign of a JVM, but whoever has its log knows better.
  input::Manifest declared = *chosen->manifest;
  const std::size_t index = chosen->verdict.container - chosen->manifest->workload.pod.containers.data();
  declared.workload.pod.annotations["ergoguard.io/jvm." + chosen->verdict.container->name] = "true";
  return verifyContainer(chosen->name, judge->judge({declared, input}, nullptr).containers[index], console);
}

}  // namespace

Action verifyCommand(CLI::App& app) {
  const auto flags = std::make_shared<VerifyFlags>();
  app.add_option("-c,--container", flags->container, "Which container, where several run a JVM")->option_text("NAME");
  app.add_option("--workload", flags->workload, "Which workload, where there are several")->option_text("[KIND/]NAME");
  flags->judge.declare(app, {"warn", "enforce", "inject", "inject-safe", "off"});
  app.get_option("PATH")->description("The manifest: a file or a folder");
  app.footer(
      R"(Standard input is -Xlog:gc*, a JDK 8 GC log, -XX:+PrintFlagsFinal or jcmd VM.flags. Exits 1 on a difference.

Examples:
  kubectl logs deploy/orders | ergoguard verify orders.yaml
  kubectl exec deploy/orders -- jcmd 1 VM.flags -all | ergoguard verify orders.yaml --mode inject)");
  return [flags](const Console& console) { return runVerify(*flags, console); };
}

}  // namespace ergoguard::cli
