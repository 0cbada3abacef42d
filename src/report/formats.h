#pragma once

#include "check/report.h"
#include "cli/command.h"

namespace ergoguard::report {

void writeTable(const check::Report& report, const cli::Console& console);
void writeJson(const check::Report& report, const cli::Console& console);
void writeSarif(const check::Report& report, const cli::Console& console);
void writeGithub(const check::Report& report, const cli::Console& console);
void writeMarkdown(const check::Report& report, const cli::Console& console);

}  // namespace ergoguard::report
