#pragma once

#include <array>
#include <string>
#include <vector>

#include "check/report.h"

namespace ergoguard::report {

// What the table and the page both say of a JVM.

inline constexpr std::array<std::string_view, 8> kHeadings = {"Workload", "Container", "JDK",  "CPU",
                                                              "Memory",   "GC",        "Heap", "Workers"};
std::array<std::string, kHeadings.size()> cellsOf(const check::Row& row);

// "file:line", printable.
std::string describe(const input::Place& place);

// "1Gi and -XX:+UseG1GC -Xmx512m, from 7 days of data", or why a JVM with metrics has no such advice, or empty.
std::string recommendationOf(const check::Row& row);

// The JVMs that are not folded, with those that were killed and those with the gravest findings first.
std::vector<const check::Row*> worstFirst(const check::Report& report);

}  // namespace ergoguard::report
