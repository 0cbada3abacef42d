#include "check/check.h"

#include <algorithm>
#include <map>

#include <CLI/CLI.hpp>

#include "cli/judge_flags.h"
#include "report/formats.h"

namespace ergoguard::cli {
namespace {

const std::map<std::string, void (*)(const check::Report&, const report::Output&)> kReportFormats = {
    {"table", report::writeTable},
    {"json", report::writeJson},
    {"sarif", report::writeSarif},
    {"github", report::writeGithub},
    {"markdown", report::writeMarkdown}};

struct CheckFlags {
  JudgeFlags judge;
  std::vector<std::string> base;
  std::string failOn = "error";
  std::string format = "table";
};

ExitStatus runCheck(const CheckFlags& flags, const Console& console) {
  if (std::ranges::count(flags.base, input::kStandardInput) > 0 &&
      std::ranges::count(flags.judge.paths, input::kStandardInput) > 0) {
    return console.report({.cause = "standard input can be PATH or --base, not both"});
  }
  Result<Judging> judging = setUpJudging(flags.judge, console);
  if (!judging) return console.report(judging.error());
  const input::Manifests input = input::loadManifests(flags.judge.paths, judging->loading, console.in);
  const input::Manifests base = input::loadManifests(flags.base, judging->loading, console.in);

  const check::Report report = check::checkManifests(judging->judge, input, base);
  for (const Error& note : report.notes) console.report(note);
  for (const Error& error : report.errors) console.report(error);
  kReportFormats.at(flags.format)(report, console.output());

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
