#include "jvm/jdk.h"

#include <charconv>
#include <optional>

#include "base/characters.h"
#include "base/text.h"
#include "jvm/releases.h"

namespace ergoguard::jvm {
namespace {

std::optional<int> takeNumber(std::string_view& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || text.front() == '-') return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

std::optional<Jdk> readVersion(std::string_view text) {
  take(text, "1.");
  const std::optional<int> major = takeNumber(text);
  if (!major) return std::nullopt;
  const bool oldStyle = *major <= kOldestMajor && (take(text, "u") || take(text, ".0_"));
  const bool hasUpdate = oldStyle || (take(text, ".0") && take(text, "."));
  const std::optional<int> update = hasUpdate ? takeNumber(text) : Jdk::kNewestUpdate;
  // "+9", "-b07", "_7", or after an update Corretto's ".8.1".
  const std::string_view suffixes = update == Jdk::kNewestUpdate ? "+-_" : "+-_.b";
  if (!update || (!text.empty() && !contains(suffixes, text.substr(0, 1)))) return std::nullopt;
  return Jdk{*major, *update};
}

}  // namespace

Result<Jdk> parseJdk(std::string_view text) {
  constexpr int kImplausibleMajor = 100;
  const std::optional<Jdk> jdk = readVersion(trim(text));
  if (!jdk || jdk->major >= kImplausibleMajor) {
    return fail("{} is no JDK version; write it as 21, 17.0.3 or 8u372", inQuotes(text));
  }
  if (jdk->major < kOldestMajor) return fail("{} is older than JDK 8, where the model begins", inQuotes(text));
  return *jdk;
}

std::string toString(Jdk jdk) {
  if (jdk.update == Jdk::kNewestUpdate) return std::to_string(jdk.major);
  return fmt::format("{}{}{}", jdk.major, jdk.major == kOldestMajor ? "u" : ".0.", jdk.update);
}

}  // namespace ergoguard::jvm
