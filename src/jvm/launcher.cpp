#include "jvm/launcher.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::jvm {
namespace {

bool namesPath(std::string_view option) {
  return isOneOf(option, {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path"});
}

bool namesModule(std::string_view option) {
  return isOneOf(option, {"-m", "--module"}) || option.starts_with("--module=");
}

bool asksAndExits(std::string_view option) {
  return isOneOf(option, {"-version", "--version", "-help", "--help", "-h", "-?", "--list-modules", "--dry-run"});
}

// What is left of options that were quoted, padded, pasted from a page or never filled in.
bool isStray(std::string_view word, bool namesJar) {
  if (trim(word).empty() || isUnexpandedReference(word)) return true;
  std::string_view bare = word;
  takeWhile(bare, [](char c) { return isSpace(c) || isQuote(c); });
  if (startsWithOneOf(bare, {"-", "\u2013", "\u2014"})) return true;
  // A file may have any name, but no compiler gives a class one of these.
  return !namesJar && !word.ends_with(".java") && word.find_first_of("\"'= ") != std::string_view::npos;
}

}  // namespace

Arguments splitArguments(std::span<const std::string> words, char mayBeOption) {
  Arguments arguments;
  bool namesJar = false;
  for (std::size_t& index = arguments.end; index < words.size(); ++index) {
    const std::string& word = words[index];
    arguments.onlyAsks = asksAndExits(word);
    if (arguments.onlyAsks || namesModule(word) || (namesJar && word.starts_with(mayBeOption) && word[0] != '@')) break;
    if (word == "-jar") {
      namesJar = true;  // Options may still stand before the name.
    } else if (takesNextWord(word)) {
      if (index + 1 == words.size()) break;
      if (!namesPath(word)) arguments.options.push_back({word + "=" + words[index + 1], index});
      ++index;
    } else if (word.starts_with('-') || word.starts_with('@') || word.starts_with(mayBeOption)) {
      arguments.options.push_back({word, index});
    } else {
      if (isStray(word, namesJar)) arguments.options.push_back({word, index});
      break;
    }
  }
  return arguments;
}

bool takesNextWord(std::string_view option) {
  return namesPath(option) ||
         isOneOf(option, {"--add-modules", "--add-reads", "--add-exports", "--add-opens", "--limit-modules",
                          "--patch-module", "--enable-native-access", "--source"});
}

bool namesWhatToRun(std::string_view option) { return option == "-jar" || namesModule(option) || asksAndExits(option); }

bool isLauncherOnly(std::string_view option) {
  return takesNextWord(option) || isOneOf(option, {"-server", "-client", "-showversion", "-noverify", "-d64"});
}

bool isUnexpandedReference(std::string_view word) {
  if (!take(word, "$")) return false;
  const bool bracketed =
      (word.starts_with('(') && word.ends_with(')')) || (word.starts_with('{') && word.ends_with('}'));
  const std::string_view name = bracketed ? word.substr(1, word.size() - 2) : word;
  // A class may begin with a dollar, but then it is not all capitals.
  const auto inName = [bracketed](char c) {
    return bracketed ? isNameCharacter(c) || c == '-' || c == '.' : isNameCharacter(c) && !isLower(c);
  };
  return !name.empty() && std::ranges::all_of(name, inName);
}

}  // namespace ergoguard::jvm
