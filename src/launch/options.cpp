#include "launch/options.h"

#include "base/characters.h"
#include "base/text.h"
#include "kube/environment.h"

namespace ergoguard::launch {
namespace {

bool namesPath(std::string_view option) {
  return isOneOf(option, {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path"});
}

bool takesValue(std::string_view option) {
  return namesPath(option) || isOneOf(option, {"--add-modules", "--limit-modules", "--add-exports", "--add-opens",
                                               "--add-reads", "--patch-module", "--enable-native-access", "--source"});
}

bool asksAndExits(std::string_view option) {
  return isOneOf(option, {"-version", "--version", "-help", "--help", "-h", "-?", "--list-modules", "--dry-run"});
}

// As the launcher reads an @argfile: white space separates, quotes join, and # begins a comment.
shell::Argv readArgumentFile(std::string_view content, const shell::Origin& origin) {
  shell::Argv words;
  for (takeWhile(content, isSpace); !content.empty(); takeWhile(content, isSpace)) {
    std::string word;
    for (char quote = 0; !content.empty() && content.front() != '\n' && (quote != 0 || !isSpace(content.front()));) {
      const char next = content.front();
      content.remove_prefix(1);
      if (quote == 0 && next == '#') {
        takeWhile(content, [](char c) { return c != '\n'; });
        word.clear();
      } else if (next == quote || (quote == 0 && (next == '"' || next == '\''))) {
        quote = quote == 0 ? next : '\0';
      } else if (quote != 0 && next == '\\' && !content.empty()) {
        word += content.front();
        content.remove_prefix(1);
      } else {
        word += next;
      }
    }
    if (!word.empty()) words.push_back(shell::known(word, origin));
  }
  return words;
}

bool mayMatter(const shell::Value& word) {
  const std::string text = shell::flat(word);
  const bool unreadablePart = std::ranges::count(word, shell::Piece::Kind::Unreadable, &shell::Piece::kind) > 0;
  return !shell::isHarmlessOption(text) && (unreadablePart || startsWithOneOf(text, {"-X", "@"}));
}

std::string withPlaceholders(const shell::Value& word) {
  return replaceAll(shell::flat(word), {&kube::kUnreadable, 1}, "_");
}

// Nothing could expand it, and the JVM will say so.
bool isLeftoverReference(std::string_view word) {
  return take(word, "$(") && word.ends_with(')') && isName(word.substr(0, word.size() - 1));
}

}  // namespace

bool isOptionVariable(std::string_view name) {
  return std::ranges::count(kJvmVariables, name) > 0 || std::ranges::count(kScriptVariables, name) > 0;
}

Topic topicOf(std::string_view option) {
  if (startsWithOneOf(option, {"-Xmx", "-XX:MaxHeapSize=", "-XX:MaxRAM", "-XX:MinRAM"})) return Topic::Heap;
  if (!take(option, "-XX:+") && !take(option, "-XX:-")) return Topic::Other;
  const bool collector =
      isOneOf(option, {"UseSerialGC", "UseParallelGC", "UseParallelOldGC", "UseG1GC", "UseZGC", "UseShenandoahGC",
                       "UseConcMarkSweepGC", "UseParNewGC", "UseEpsilonGC", "AggressiveHeap"});
  return collector ? Topic::Collector : Topic::Other;
}

std::vector<std::string_view> optionsMentionedIn(std::string_view text) {
  std::vector<std::string_view> options;
  if (!contains(text, "-X")) return options;
  const auto inOption = [](char c) { return isNameCharacter(c) || contains("-+:=.", {&c, 1}); };
  for (std::string_view line : split(text, "\n")) {
    if (trim(line).starts_with('#')) continue;
    for (std::size_t at = line.find("-X"); at != std::string_view::npos; at = line.find("-X")) {
      line.remove_prefix(at);
      const std::string_view option = takeWhile(line, inOption);
      if (startsWithOneOf(option, {"-Xmx", "-Xms", "-XX:"})) options.push_back(option);
    }
  }
  return options;
}

std::vector<std::string_view> allOptions(const jvm::Invocation& invocation) {
  std::vector<std::string_view> options;
  for (const jvm::Option& option : invocation.commandLine) options.emplace_back(option.text);
  for (const auto* variable : {&invocation.toolOptions, &invocation.launcherOptions, &invocation.overridingOptions}) {
    if (*variable) std::ranges::copy(split((*variable)->text), std::back_inserter(options));
  }
  return options;
}

void OptionReader::readArguments(std::span<const shell::Value> arguments) {
  shell::Argv words;
  for (const shell::Value& argument : arguments) {
    if (!spliceFile(argument, words)) words.push_back(argument);
  }
  bool wantsJar = false;
  auto word = words.begin();
  for (; word != words.end(); ++word) {
    const std::string text = shell::flat(*word);
    const bool isUnknown = text.starts_with(kube::kUnreadable);
    if (takesValue(text)) {
      if (++word == words.end()) break;
      if (!namesPath(text)) readOption(shell::known(text + "=" + withPlaceholders(*word), originOf(*std::prev(word))));
    } else if (isOneOf(text, {"-jar", "-m", "--module"})) {
      wantsJar = true;  // Options may still stand before the name.
    } else if (asksAndExits(text)) {
      options_.onlyAsks = true;
      return;
    } else if (text.starts_with("--module=") || (isUnknown && wantsJar) || !readOption(*word)) {
      break;
    }
  }
  const auto matters = [](const shell::Value& argument) { return topicOf(shell::flat(argument)) != Topic::Other; };
  options_.optionsAfterMain = std::any_of(word, words.end(), matters);
}

void OptionReader::readLoosely(std::span<const shell::Value> words) {
  shell::Argv kept;
  for (shell::Value word : words) {
    for (shell::Piece& piece : word) std::erase_if(piece.text, [](char c) { return c == '"' || c == '\''; });
    const std::string text = shell::flat(word);
    if (text.starts_with("-X") && contains(text, "$") && !shell::isHarmlessOption(text)) {
      noteUnread("a $VAR in " + originOf(word).place);
    } else if (!spliceFile(word, kept)) {
      kept.push_back(std::move(word));
    }
  }
  for (const shell::Value& word : kept) {
    if (!takesValue(shell::flat(word)) && shell::flat(word) != "-jar") readOption(word);
  }
}

void OptionReader::readVariable(std::string_view name, const shell::Value& value) {
  std::vector<std::string> kept;
  for (const shell::Value& word : wordsOf(value)) {
    if (!readable(word) && mayMatter(word)) noteUnread(word);
    if (readable(word)) noteFileOption(word);
    if (readable(word) || shell::isHarmlessOption(shell::flat(word))) kept.push_back(withPlaceholders(word));
  }
  jvm::Invocation& invocation = options_.invocation;
  auto& field = name == kJvmVariables[0]   ? invocation.toolOptions
                : name == kJvmVariables[1] ? invocation.launcherOptions
                                           : invocation.overridingOptions;
  field = {readable(value).value_or(join(kept, " ")), originOf(value).author};
}

// False for the main class or the jar.
bool OptionReader::readOption(const shell::Value& word) {
  const std::string text = shell::flat(word);
  if (!startsWithOneOf(text, {"-", "@", {&kube::kUnreadable, 1}}) && !isLeftoverReference(text)) return false;
  if (readable(word) || shell::isHarmlessOption(text)) {
    shell::Origin origin = originOf(word);
    noteFileOption(word);
    options_.invocation.commandLine.push_back({withPlaceholders(word), std::move(origin.place), origin.author});
  } else if (mayMatter(word)) {
    noteUnread(word);
  }
  return true;
}

bool OptionReader::spliceFile(const shell::Value& word, shell::Argv& words) {
  const auto text = readable(word);
  if (!text || !text->starts_with('@')) return false;
  const shell::MountedFile file = open_(shell::known(text->substr(1), {}));
  if (file.state != shell::MountedFile::State::Readable) return false;
  std::ranges::move(readArgumentFile(file.content, {file.source}), std::back_inserter(words));
  return true;
}

void OptionReader::noteUnread(std::string description) {
  constexpr std::size_t kMostSources = 8;
  std::vector<UnreadSource>& unread = options_.unread;
  if (unread.size() < kMostSources && std::ranges::count(unread, description, &UnreadSource::description) == 0)
    unread.push_back({std::move(description)});
}

void OptionReader::noteUnread(const shell::Value& word) {
  const auto source = std::ranges::find(word, shell::Piece::Kind::Unreadable, &shell::Piece::kind);
  noteUnread(source != word.end() ? source->origin.place : "a part of an option in " + originOf(word).place);
}

void OptionReader::noteFileOption(const shell::Value& word) {
  const std::string text = shell::flat(word);
  if (text.starts_with('@')) noteUnread("an @argfile in " + originOf(word).place);
  if (startsWithOneOf(text, {"-XX:Flags=", "-XX:VMOptionsFile="}))
    noteUnread("an options file in " + originOf(word).place);
}

}  // namespace ergoguard::launch
