#include "verify/observation.h"

#include <istream>

#include "verify/flag_dump.h"
#include "verify/gc_log.h"
#include "verify/log_lines.h"
#include "verify/scan.h"

namespace ergoguard::verify {
namespace {

// Takes "[pod/NAME/CONTAINER] " off the line. False where the line is someone else's.
bool takePodPrefix(std::string_view& line, std::string_view container, JvmOutput& output) {
  if (!line.starts_with("[pod/")) return true;
  const std::size_t end = line.find(']');
  const std::vector<std::string_view> names = split(line.substr(0, end), "/");
  if (end == std::string_view::npos || names.size() != 3) return true;
  if (names[2] != container) return false;
  if (output.pod.empty()) output.pod = names[1];
  if (output.pod != names[1]) output.hasOtherPods = true;
  line = trim(line.substr(end + 1));
  return output.pod == names[1];
}

// "2026-01-02T03:04:05.678901234Z ", from kubectl logs --timestamps. JDK 8's own date stamp ends in a colon.
std::string_view withoutTimestamp(std::string_view line) {
  const std::string_view first = line.substr(0, line.find(' '));
  const bool isTime = first.size() >= 20 && first[4] == '-' && first[10] == 'T' && !first.ends_with(':');
  return isTime ? trim(line.substr(first.size())) : line;
}

// "[0.004s][info][gc] ", in any number.
std::string_view withoutDecorations(std::string_view line) {
  while (line.starts_with('[') && contains(line, "]")) line = textAfter(line, "]");
  return trim(line);
}

void readLauncherLine(std::string_view line, JvmOutput& output) {
  if (line.starts_with("Picked up JAVA_TOOL_OPTIONS:")) {
    output.toolOptions = trim(textAfter(line, ":"));
  } else if (line.starts_with("openjdk version \"") || line.starts_with("java version \"")) {
    const std::string_view quoted = textAfter(line, "\"");
    if (const auto jdk = jvm::parseJdk(quoted.substr(0, quoted.find('"')))) output.observed.jdk = *jdk;
  } else if (line == "Error occurred during initialization of VM" ||
             line == "Error: Could not create the Java Virtual Machine.") {
    output.observed.starts = false;
  }
}

}  // namespace

Result<JvmOutput> readJvmOutput(std::istream& in, std::string_view container) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  JvmOutput output;
  FlagDump flags;
  LogLines lines(in);
  for (std::string text; lines.next(text);) {
    // PowerShell's > writes UTF-16. All that matters here is ASCII, which is what remains without the zero bytes.
    std::erase(text, '\0');
    if (text.starts_with("\xFF\xFE")) text.erase(0, 2);
    std::string_view line = trim(text.starts_with(kByteOrderMark) ? textAfter(text, kByteOrderMark) : text);
    if (line.empty() || !takePodPrefix(line, container, output)) continue;
    line = withoutTimestamp(line);
    if (flags.read(line)) continue;
    readLauncherLine(line, output);
    readJdk8Log(line, output);
    readUnifiedLog(withoutDecorations(line), output);
  }
  if (lines.refusal()) return fail(*lines.refusal());
  flags.addTo(output.observed);
  return output;
}

}  // namespace ergoguard::verify
