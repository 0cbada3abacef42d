#include "fix/fix.h"

#include <map>
#include <ostream>

#include <CLI/CLI.hpp>

#include "check/report.h"
#include "cli/judge_flags.h"
#include "fix/fitness.h"

namespace ergoguard::cli {
namespace {

using FixesByFile = std::map<std::string, std::vector<fix::WantedFix>>;

void collectFixes(const input::Manifest& manifest, policy::Verdict verdict, const Console& console,
                  FixesByFile& fixes) {
  const kube::Workload& workload = manifest.workload;
  for (std::size_t index = 0; index < verdict.containers.size(); ++index) {
    const check::Row row{&manifest,
                         manifest.containerLines[index],
                         std::move(verdict.containers[index]),
                         {workload.kind, workload.name}};
    const auto note = [&](std::string_view text) {
      console.report({.cause = fmt::format("{}: {}", row.subject(), text), .file = row.file(), .line = row.line});
    };
    if (const auto& skip = row.verdict.skip) note("gets no collector flag, as " + skip->why);
    const std::optional<policy::Injection>& injection = row.verdict.injection;
    if (!injection) continue;
    const fix::Fitness fitness = fix::fitnessOf(*injection, row.verdict.launch);
    if (!fitness.note.empty()) note(fitness.note);
    if (fitness.canBeWritten) {
      fixes[row.file()].push_back({manifest.documentLine, manifest.pointer + row.verdict.container->pointer, *injection,
                                   row.subject(), row.line});
    }
  }
}

ExitStatus runFix(const JudgeFlags& flags, const Console& console) {
  Result<Judging> judging = setUpJudging(flags, console);
  if (!judging) return console.report(judging.error());
  const input::Manifests input = input::loadManifests(flags.paths, judging->loading, console.in);
  ExitStatus status = Passed;
  for (const Error& note : input.passedOver) console.report(note);
  for (const input::InputError& broken : input.errors) status = console.report(broken.error);
  FixesByFile fixes;
  for (const input::Manifest& manifest : input.workloads) {
    if (manifest.workload.controller) continue;
    policy::Verdict verdict = judging->judge.judge({manifest, input}, nullptr);
    for (const Error& note : judging->judge.takeNotes()) console.report(note);
    collectFixes(manifest, std::move(verdict), console, fixes);
  }
  for (const auto& [path, wanted] : fixes) {
    const Result<fix::Fix> fix = fix::fixPath(path, wanted);
    if (!fix) {
      status = console.report(fix.error());
      continue;
    }
    console.out << fix->diff;
    for (const fix::Advice& advice : fix->byHand) {
      console.report(advice.note);
      console.err << advice.linesToAdd;
    }
  }
  return status;
}

}  // namespace

Action fixCommand(CLI::App& app) {
  const auto flags = std::make_shared<JudgeFlags>();
  flags->declare(app, {"inject", "inject-safe"});
  app.footer("No file is changed. To apply the diff:\n  ergoguard fix deploy/ | git apply --allow-empty");
  return [flags](const Console& console) { return runFix(*flags, console); };
}

}  // namespace ergoguard::cli
