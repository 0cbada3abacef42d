#include <filesystem>
#include <map>
#include <ostream>

#include <CLI/CLI.hpp>

#include "base/files.h"
#include "base/text.h"
#include "check/judge.h"
#include "check/report.h"
#include "fix/diff.h"
#include "fix/file_fix.h"
#include "fix/placement.h"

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
    if (const auto& injection = row.verdict.injection) {
      fixes[row.file()].push_back({manifest.documentLine, manifest.pointer + row.verdict.container->pointer, *injection,
                                   row.subject(), row.line});
    }
    if (const auto& skip = row.verdict.skip) {
      const std::string cause = fmt::format("{}: gets no collector flag, as {}", row.subject(), skip->why);
      console.report({.cause = cause, .file = row.file(), .line = row.line});
    }
  }
}

void adviseByHand(const std::string& path, const fix::WantedFix& fix, const Console& console) {
  const policy::Injection& injection = fix.injection;
  const std::string advice = injection.envIndex
                                 ? fmt::format("put {} at the front of its {}", injection.flags, policy::kToolOptions)
                                 : "add these lines to its env:";
  console.report(
      {.cause = fmt::format("{}: cannot be edited safely; {}", fix.subject, advice), .file = path, .line = fix.line});
  if (injection.envIndex) return;
  console.err << fmt::format("  - name: {}\n    value: {}\n", policy::kToolOptions,
                             printable(fix::quotedScalar(injection.toolOptions)));
}

Result<void> writeFix(const std::string& path, const std::vector<fix::WantedFix>& wanted, const Console& console) {
  // A stream or a pipe cannot be read again, nor patched.
  std::error_code ignored;
  const Result<std::string> text = std::filesystem::is_regular_file(path, ignored) ? readFile(path) : "";
  if (!text) return fail(text.error());
  const fix::FileFix fix = fix::fixFile(*text, wanted);
  // git takes no "./", and does not patch through a symbolic link.
  console.out << fix::unifiedDiff(std::filesystem::proximate(path, ignored).native(), fix::SourceText(*text),
                                  fix.insertions);
  for (const fix::WantedFix* left : fix.byHand) adviseByHand(path, *left, console);
  return {};
}

ExitStatus runFix(const check::JudgeFlags& flags, const Console& console) {
  Result<check::Judge> judge = check::Judge::create(flags, console);
  if (!judge) return console.report(judge.error());
  const input::Manifests input = judge->load(flags.paths);
  ExitStatus status = Passed;
  for (const Error& note : input.passedOver) console.report(note);
  for (const input::InputError& broken : input.errors) status = console.report(broken.error);
  FixesByFile fixes;
  for (const input::Manifest& manifest : input.workloads) {
    if (!manifest.workload.controller) collectFixes(manifest, judge->judge({manifest, input}, nullptr), console, fixes);
  }
  for (const auto& [path, wanted] : fixes) {
    if (const Result<void> written = writeFix(path, wanted, console); !written)
      status = console.report(written.error());
  }
  return status;
}

}  // namespace

Action fixCommand(CLI::App& app) {
  const auto flags = std::make_shared<check::JudgeFlags>();
  flags->declare(app, {"inject", "inject-safe"});
  app.footer("No file is changed. To apply the diff:\n  ergoguard fix deploy/ | git apply --allow-empty");
  return [flags](const Console& console) { return runFix(*flags, console); };
}

}  // namespace ergoguard::cli
