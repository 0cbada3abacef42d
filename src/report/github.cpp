#include <algorithm>
#include <filesystem>
#include <ostream>

#include "base/text.h"
#include "report/formats.h"

// Workflow commands, which GitHub Actions shows beside the lines of a pull request.
namespace ergoguard::report {
namespace {

std::string commandData(std::string_view text) { return replaceAll(printable(text), "%", "%25"); }

std::string commandProperty(std::string_view text) {
  return replaceAll(replaceAll(commandData(text), ":", "%3A"), ",", "%2C");
}

struct Annotation {
  std::string_view level;
  const std::string& file;
  int line;
  std::string_view title;
  std::string message;
};

std::ostream& operator<<(std::ostream& out, const Annotation& annotation) {
  return out << fmt::format("::{} file={},line={},title={}::{}\n", annotation.level,
                            commandProperty(std::filesystem::path(annotation.file).lexically_normal().native()),
                            std::max(annotation.line, 1), annotation.title, commandData(annotation.message));
}

}  // namespace

void writeGithub(const check::Report& report, const Output& output) {
  std::ostream& out = output.stream;
  for (const Error& error : report.errors) {
    out << Annotation{"error", error.file, error.line, "unreadable input", describeCause(error)};
  }
  report.forEachFinding([&](const check::Row& row, const policy::Finding& finding) {
    const std::string_view level = finding.severity == policy::Severity::Info ? "notice" : toString(finding.severity);
    const input::Place place = row.placeOf(finding);
    out << Annotation{level, place.file, place.line, finding.rule, row.sentence(finding)};
  });
  for (const input::Unchecked& entry : report.unchecked) {
    if (!entry.isAccepted)
      out << Annotation{"notice", entry.place.file, entry.place.line, "unchecked", check::describe(entry)};
  }
}

}  // namespace ergoguard::report
