#include <algorithm>
#include <map>

#include <CLI/CLI.hpp>

#include "check/judge.h"
#include "check/owners.h"
#include "check/pairing.h"
#include "check/report.h"
#include "report/formats.h"

namespace ergoguard::cli {
namespace {

const std::map<std::string, void (*)(const check::Report&, const Console&)> kReportFormats = {
    {"table", report::writeTable},
    {"json", report::writeJson},
    {"sarif", report::writeSarif},
    {"github", report::writeGithub},
    {"markdown", report::writeMarkdown}};

struct CheckFlags {
  check::JudgeFlags judge;
  std::vector<std::string> base;
  std::string failOn = "error";
  std::string format = "table";
};

std::deque<check::Row> judgeAll(check::Judge& judge, const input::Manifests& input, const input::Manifests& base) {
  const std::vector<const input::Manifest*> earlier = check::pairWithBase(input, base);
  std::deque<check::Row> rows;
  for (std::size_t index = 0; index < earlier.size(); ++index) {
    const input::Manifest& manifest = input.workloads[index];
    const auto previous =
        earlier[index] != nullptr ? std::optional(check::Located{*earlier[index], base}) : std::nullopt;
    policy::Verdict verdict = judge.judge({manifest, input}, previous ? &*previous : nullptr);
    for (std::size_t container = 0; container < verdict.containers.size(); ++container) {
      rows.push_back({&manifest, manifest.containerLines[container], std::move(verdict.containers[container])});
    }
  }
  check::foldByOwner(rows);
  return rows;
}

ExitStatus runCheck(const CheckFlags& flags, const Console& console) {
  if (std::ranges::count(flags.base, input::kStandardInput) > 0 &&
      std::ranges::count(flags.judge.paths, input::kStandardInput) > 0) {
    return console.report({.cause = "standard input can be PATH or --base, not both"});
  }
  Result<check::Judge> judge = check::Judge::create(flags.judge, console);
  if (!judge) return console.report(judge.error());
  const input::Manifests input = judge->load(flags.judge.paths);
  const input::Manifests base = judge->load(flags.base);

  check::Report report{.rows = judgeAll(*judge, input, base)};
  for (const input::InputError& broken : input.errors) report.errors.push_back(broken.error);
  for (input::InputError broken : base.errors) {
    if (broken.inNamedFile) {
      report.errors.push_back(broken.error);
    } else {
      // The change that mends a broken file must be able to pass.
      broken.error.cause += "; left out of the base";
      console.report(broken.error);
    }
  }
  for (const Error& note : input.passedOver) console.report(note);
  for (const Error& error : report.errors) console.report(error);
  kReportFormats.at(flags.format)(report, console);

  if (!report.errors.empty()) return BadInput;
  const check::Totals totals = report.totals();
  const int failing = flags.failOn == "never" ? 0 : totals.errors + (flags.failOn == "warning" ? totals.warnings : 0);
  return failing > 0 ? Findings : Passed;
}

}  // namespace

Action checkCommand(CLI::App& app) {
  const auto flags = std::make_shared<CheckFlags>();
  app.add_option("--base", flags->base, "The earlier version: report only what the change introduces; repeatable")
      ->option_text("PATH")
      ->allow_extra_args(false);
  app.add_option("--fail-on", flags->failOn, "Exit 1 from this severity: error (default), warning, never")
      ->option_text("LEVEL")
      ->check(CLI::IsMember({"error", "warning", "never"}));
  app.add_option("-o,--output", flags->format, "table (default), json, sarif, github, markdown")
      ->option_text("FORMAT")
      ->check(CLI::IsMember({"table", "json", "sarif", "github", "markdown"}));
  flags->judge.declare(app, {"warn", "enforce", "inject", "inject-safe", "off"});
  app.footer(R"(Examples:
  ergoguard check deploy/ --base ../main/deploy/
  helm template shop ./chart | ergoguard check -
  kubectl get deploy,sts,ds,cronjob,pods,cm,limitrange -A -o yaml | ergoguard check -)");
  return [flags](const Console& console) { return runCheck(*flags, console); };
}

}  // namespace ergoguard::cli
