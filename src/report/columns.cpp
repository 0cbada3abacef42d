#include "report/columns.h"

#include <algorithm>
#include <ostream>

#include <fmt/color.h>

#include "base/text.h"

namespace ergoguard::report {

void writeColumns(const std::vector<std::vector<Cell>>& rows, const Output& output) {
  std::vector<std::size_t> widths;
  for (const std::vector<Cell>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].text.size());
  }
  for (const std::vector<Cell>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool coloured = output.colour && row[i].alarming;
      line += fmt::format(coloured ? fg(fmt::terminal_color::yellow) : fmt::text_style(), "{}", row[i].text);
      line.append(widths[i] - row[i].text.size() + 2, ' ');
    }
    output.stream << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

void writeSection(std::string_view heading, const std::vector<std::string>& lines, const Output& output) {
  if (!lines.empty()) output.stream << '\n' << heading << '\n';
  for (const std::string& line : lines) output.stream << "  " << printable(line) << '\n';
}

}  // namespace ergoguard::report
