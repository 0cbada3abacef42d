#include <ostream>

#include "base/text.h"
#include "report/formats.h"

// A pull-request comment.
namespace ergoguard::report {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t kLongestComment = 60000;

// Users' text cannot end a cell, or become a tag, a link, an emphasis or a mention.
std::string markdownText(std::string_view text) {
  const auto inWord = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view c = text.substr(at, 1);
    if (contains("\\`*[]|&~$", c) || (c == "_" && !(inWord(at - 1) && inWord(at + 1)))) escaped += '\\';
    escaped += c == "<" ? "&lt;" : c;
    // A backslash does not stop these, and a zero-width space does.
    if (contains("@#", c) || text.substr(at).starts_with("://") || escaped.ends_with("www")) escaped += "&#8203;";
  }
  return escaped;
}

std::string markdownPlace(const std::string& file, int line) {
  return markdownText(printable(file)) + (line > 0 ? fmt::format(":{}", line) : "");
}

std::vector<std::string> markdownRows(const check::Report& report) {
  std::vector<std::string> rows;
  for (const Error& error : report.errors) {
    rows.push_back(fmt::format("| unreadable | {} | | {} | |\n", markdownPlace(error.file, error.line),
                               markdownText(describeCause(error))));
  }
  for (const policy::Severity severity : {policy::Severity::Error, policy::Severity::Warning, policy::Severity::Info}) {
    report.forEachFinding([&](const check::Row& row, const policy::Finding& finding) {
      if (finding.severity != severity) return;
      rows.push_back(fmt::format("| {} `{}` | {} | {} | {} | {} |\n", toString(severity), finding.rule,
                                 markdownPlace(row.placeOf(finding).file, row.placeOf(finding).line),
                                 markdownText(row.subject()), markdownText(finding.message),
                                 markdownText(toString(finding.remedy))));
    });
  }
  for (const input::Unchecked& entry : report.unchecked) {
    if (!entry.isAccepted)
      rows.push_back(fmt::format("| unchecked | {} | | {} | |\n", markdownPlace(entry.place.file, entry.place.line),
                                 markdownText(check::describe(entry))));
  }
  return rows;
}

}  // namespace

void writeMarkdown(const check::Report& report, const Output& output) {
  std::ostream& out = output.stream;
  out << "### ergoguard\n\n" << describe(report.totals()) << '\n';
  const std::vector<std::string> rows = markdownRows(report);
  if (rows.empty()) return;
  out << "\n| Rule | Location | Workload | Finding | Remedy |\n|---|---|---|---|---|\n";
  std::size_t length = 0;
  for (std::size_t written = 0; written < rows.size(); ++written) {
    length += rows[written].size();
    if (length > kLongestComment) {
      out << fmt::format("\n{} more do not fit in a comment; `ergoguard check` lists them all.\n",
                         rows.size() - written);
      return;
    }
    out << rows[written];
  }
}

}  // namespace ergoguard::report
