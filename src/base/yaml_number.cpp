// kubectl reads YAML 1.1 less its base 60, with Go's syntax for numbers.
#include "base/yaml_number.h"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "base/characters.h"

namespace ergoguard {
namespace {

// Takes the first character off `text` and returns it, if it is one of `choices`.
char takeOneOf(std::string_view& text, std::string_view choices) {
  if (text.empty() || choices.find(text.front()) == std::string_view::npos) return '\0';
  const char taken = text.front();
  text.remove_prefix(1);
  return taken;
}

// After a digit or a sign, underscores may stand anywhere. After a point, only between digits. Empty for no number.
std::string withoutUnderscores(std::string_view text) {
  if (text.find_first_of("+-.0123456789") != 0) return "";
  std::string bare;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '_') {
      bare += text[at];
    } else if (text[0] == '.' && !(isDigit(text[at - 1]) && at + 1 < text.size() && isDigit(text[at + 1]))) {
      return "";
    }
  }
  return bare;
}

// In decimal, if it fits 64 bits: signed ones where it has a sign.
std::optional<std::string> integerIn(std::string_view text) {
  char sign = takeOneOf(text, "+-");
  int base = 10;
  if (text.size() > 1 && takeOneOf(text, "0") != 0) {
    const char letter = takeOneOf(text, "xXoObB");
    base = letter == 'x' || letter == 'X' ? 16 : letter == 'b' || letter == 'B' ? 2 : 8;
    if (letter == 'b' && sign == 0) sign = takeOneOf(text, "+-");  // 0b-11 is -3.
  }
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  constexpr std::uint64_t kLargestSigned = std::numeric_limits<std::int64_t>::max();
  if (sign != 0 && size > kLargestSigned + (sign == '-' ? 1 : 0)) return std::nullopt;
  return fmt::format("{}{}", sign == '-' && size > 0 ? "-" : "", size);
}

// As written where a double holds it, and else rounded to one.
std::optional<std::string> floatIn(const std::string& text) {
  std::string_view rest = text;
  takeOneOf(rest, "+-");
  std::size_t digits = takeWhile(rest, isDigit).size();
  if (takeOneOf(rest, ".") != 0) digits += takeWhile(rest, isDigit).size();
  if (takeOneOf(rest, "eE") != 0) {
    takeOneOf(rest, "+-");
    if (takeWhile(rest, isDigit).empty()) return std::nullopt;
  }
  if (digits == 0 || !rest.empty()) return std::nullopt;
  const double value = std::strtod(text.c_str(), nullptr);
  if (std::isinf(value)) return std::nullopt;
  return digits <= std::numeric_limits<double>::digits10 && std::isnormal(value) ? text : fmt::format("{}", value);
}

}  // namespace

std::string textAsKubectl(const YamlNode& scalar) {
  using enum YamlNode::Tag;
  if (scalar.tag == Other || (scalar.tag == None && scalar.style != YamlNode::Style::Plain)) return scalar.text;
  const std::string bare = withoutUnderscores(scalar.text);
  const std::optional<std::string> integer = integerIn(bare);
  if (scalar.tag == Integer) return integer.value_or("!!int " + scalar.text);
  if (scalar.tag == Float) return floatIn(integer.value_or(bare)).value_or("!!float " + scalar.text);
  return integer ? *integer : floatIn(bare).value_or(scalar.text);
}

}  // namespace ergoguard
