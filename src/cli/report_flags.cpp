#include "cli/report_flags.h"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/progress.h"
#include "report/formats.h"

namespace ergoguard::cli {
namespace {

const std::map<std::string, void (*)(const check::Report&, const report::Output&)> kReportFormats = {
    {"table", report::writeTable},
    {"json", report::writeJson},
    {"sarif", report::writeSarif},
    {"github", report::writeGithub},
    {"markdown", report::writeMarkdown},
    {"html", report::writeHtml},
    {"policyreport", report::writePolicyReports}};

}  // namespace

void ReportFlags::declare(CLI::App& app, const std::vector<std::string>& formats) {
  app.add_option("--fail-on", failOn, "Exit 1 from this severity: error (default), warning, never")
      ->option_text("LEVEL")
      ->check(CLI::IsMember({"error", "warning", "never"}));
  app.add_flag("--strict", strict, "Exit 2 if anything is unchecked, and not accepted in the config");
  app.add_option("-o,--output", format, fmt::format("{} (default {})", join(formats, ", "), format))
      ->option_text("FORMAT")
      ->check(CLI::IsMember(formats));
}

ExitStatus ReportFlags::finish(const check::Report& report, const Console& console) const {
  showProgress(console, "");
  for (const Error& note : report.notes) console.report(note);
  for (const Error& error : report.errors) console.report(error);
  kReportFormats.at(format)(report, console.output());

  if (!report.errors.empty()) return BadInput;
  const auto open = std::ranges::count(report.unchecked, false, &input::Unchecked::isAccepted);
  if (strict && open > 0) return console.report({.cause = fmt::format("--strict: {} unchecked", open)});
  const check::Totals totals = report.totals();
  const int failing = failOn == "never" ? 0 : totals.errors + (failOn == "warning" ? totals.warnings : 0);
  return failing > 0 ? Findings : Passed;
}

}  // namespace ergoguard::cli
