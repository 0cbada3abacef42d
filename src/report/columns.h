#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/output.h"

namespace ergoguard::report {

struct Cell {
  std::string text;
  bool alarming = false;  // Coloured on a terminal.
};

// Left-aligned, two spaces apart. Rows may differ in length.
void writeColumns(const std::vector<std::vector<Cell>>& rows, const Output& output);

// A blank line, a heading and its indented lines. Nothing where there are no lines.
void writeSection(std::string_view heading, const std::vector<std::string>& lines, const Output& output);

}  // namespace ergoguard::report
