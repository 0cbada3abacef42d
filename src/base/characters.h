#pragma once

#include <algorithm>
#include <string_view>

// ASCII classes and scanning, whatever the locale.
namespace ergoguard {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool isLetter(char c) { return isLower(c) || isUpper(c); }
constexpr bool isNameCharacter(char c) { return isLetter(c) || isDigit(c) || c == '_'; }
constexpr bool isQuote(char c) { return c == '"' || c == '\''; }
constexpr bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Whether a shell takes it as the name of a variable.
inline bool isName(std::string_view text) {
  return !text.empty() && !isDigit(text.front()) && std::ranges::all_of(text, isNameCharacter);
}

// Each of these removes what it takes from the front of `text`.
template <typename Predicate>
std::string_view takeWhile(std::string_view& text, Predicate belongs) {
  const std::string_view taken = text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

inline bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool madeOf(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

inline bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

inline bool startsWithOneOf(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [text](std::string_view prefix) { return text.starts_with(prefix); });
}

inline std::string_view baseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace ergoguard
