#pragma once

#include <string>
#include <vector>

#include "check/report.h"
#include "cli/command.h"

namespace ergoguard::cli {

// How `check` and `audit` end.
struct ReportFlags {
  std::string format = "table";
  std::string failOn = "error";
  bool strict = false;

  void declare(CLI::App& app, const std::vector<std::string>& formats);
  // Prints the report, and gives the status to exit with.
  ExitStatus finish(const check::Report& report, const Console& console) const;
};

}  // namespace ergoguard::cli
