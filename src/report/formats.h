#pragma once

#include "check/report.h"
#include "report/output.h"

namespace ergoguard::report {

void writeTable(const check::Report& report, const Output& output);
void writeJson(const check::Report& report, const Output& output);
void writeSarif(const check::Report& report, const Output& output);
void writeGithub(const check::Report& report, const Output& output);
void writeMarkdown(const check::Report& report, const Output& output);

void writeHtml(const check::Report& report, const Output& output);
void writePolicyReports(const check::Report& report, const Output& output);

}  // namespace ergoguard::report
