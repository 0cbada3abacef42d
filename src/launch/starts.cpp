#include <set>

#include "base/characters.h"
#include "base/text.h"
#include "launch/tracer.h"

namespace ergoguard::launch {
namespace {

constexpr std::size_t kMostStarts = 16;

bool isWeighty(const jvm::Option& option) { return !jvm::isHarmlessOption(option.text); }

// Whether the container may run `earlier` in place of `last`, not before it.
bool isAlternative(const JvmStart& earlier, const JvmStart& last) {
  const shell::Circumstance& a = earlier.circumstance;
  const shell::Circumstance& b = last.circumstance;
  return a.replaces || (a.branch != 0 && b.branch != 0 && a.branch != b.branch);
}

// Leaves in `kept` the options that `other` has too. Returns whether that lost one that matters, of either.
bool keepShared(jvm::Invocation& kept, const jvm::Invocation& other) {
  const auto weighty = [](const jvm::Invocation& invocation) {
    const std::vector<std::string_view> all = allOptions(invocation);
    std::set<std::string, std::less<>> options;
    for (const std::string_view option : all) {
      if (!jvm::isHarmlessOption(option) && startsWithOneOf(option, {"-X", "@"})) options.emplace(option);
    }
    return options;
  };
  const auto others = weighty(other);
  if (weighty(kept) == others) return false;
  std::erase_if(kept.commandLine,
                [&](const jvm::Option& option) { return isWeighty(option) && !others.contains(option.text); });
  for (const jvm::OptionVariable& variable : jvm::kOptionVariables) {
    if (kept.*variable.value != other.*variable.value) (kept.*variable.value).reset();
  }
  return true;
}

}  // namespace

void Tracer::startJava(const Command& command) {
  ++javaRuns_;
  JvmStart start{.foundBy = JvmStart::FoundBy::Command,
                 .evidence = "its command is java",
                 .java = command.words.front(),
                 .visibility = Visibility::Whole};
  if (route_.script != nullptr) start = *route_.script;
  start.circumstance = command.circumstance;
  start.circumstance.replaces |= route_.script != nullptr && route_.script->circumstance.replaces;
  const std::span<const shell::Value> arguments = command.argv.subspan(1);
  const bool isLoose = route_.script != nullptr && std::ranges::count(command.words, "-jar") == 0 &&
                       !(start.profile->keepsQuotes && start.visibility == Visibility::Profiled);
  isLoose ? readerFor(start).readLoosely(arguments) : readerFor(start).readArguments(arguments);
  finish(std::move(start));
}

void Tracer::startProfile(JvmStart start, const Command& arguments) {
  start.circumstance = arguments.circumstance;
  const image::Profile& profile = *start.profile;
  if (profile.runtime == image::Runtime::None) return noteOther(arguments);
  start.shortLived = profile.shortLived;
  for (const std::string& path : profile.optionFiles) {
    if (!budget_.spend(mounts_.cost())) break;
    for (const shell::MountedFile& file : mounts_.openAll(path)) {
      if (!budget_.spend(Budget::kScannedByte * file.content.size())) break;
      const bool holdsOptions =
          file.state == shell::MountedFile::State::Readable && !optionsMentionedIn(file.content).empty();
      if (holdsOptions || file.state == shell::MountedFile::State::Unreadable) start.optionFile = file.source;
    }
  }
  if (profile.script == nullptr) return startHidden(std::move(start));
  const Detour detour(*this);
  const std::size_t runsBefore = javaRuns_;
  route_.script = &start;
  trace_.touchesToolOptions |= contains(profile.script->source, jvm::kToolOptions);
  shell::Shell(*this, shell::kImage, arguments.circumstance, true)
      .run(*profile.script, {arguments.argv.begin(), arguments.argv.end()});
  if (javaRuns_ == runsBefore) startHidden(start);
}

void Tracer::startImage(const Command& arguments, bool guessed) {
  JvmStart start{.evidence = family_.evidence,
                 .profile = family_.profile,
                 .circumstance = arguments.circumstance,
                 .guessed = guessed};
  if (family_.certain && (!guessed || family_.stated)) start.visibility = Visibility::Profiled;
  const bool hasScript = start.profile != nullptr && start.profile->script != nullptr;
  if (!hasScript && std::ranges::count(arguments.words, "-jar") > 0 && arguments.words.front().starts_with('-')) {
    // Only java itself takes these, so it is the entrypoint.
    start.visibility = Visibility::Hidden;
    readerFor(start).readArguments(arguments.argv);
    return finish(std::move(start));
  }
  start.profile != nullptr ? startProfile(std::move(start), arguments) : startHidden(std::move(start));
}

void Tracer::guessAt(const Command& unknown) {
  trace_.ranUnknownProgram = true;
  if (!family_.scriptsStartJvm || unknown.circumstance.captured) return;
  // A script may call dozens of unknown programs in a row, and the guess is the same for each.
  const bool sameVariables = std::exchange(variablesAtGuess_, variables_.mark()) == variables_.mark();
  const bool isStep = !unknown.circumstance.replaces && !unknown.circumstance.background;
  if (isStep && sameVariables && !trace_.starts.empty() && trace_.starts.back().guessed) return;
  startImage(unknown.from(1), true);
}

void Tracer::startHidden(JvmStart start) {
  start.visibility = Visibility::Hidden;
  std::vector<std::string_view> names(kScriptVariables.begin(), kScriptVariables.end());
  if (start.profile != nullptr)
    names.insert(names.begin(), start.profile->optionsVariables.begin(), start.profile->optionsVariables.end());
  for (const std::string_view name : names) {
    const std::optional<shell::Value> value =
        start.shortLived || name == jvm::kToolOptions ? std::nullopt : variables_.getExported(name);
    if (!value || value->empty() || !budget_.spend(costOfWords(*value))) continue;
    start.presumedVariable = name;
    readerFor(start).readLoosely(wordsOf(*value));
    for (jvm::Option& option : start.options.invocation.commandLine) option.author = jvm::Author::Presumed;
    break;
  }
  finish(std::move(start));
}

void Tracer::finish(JvmStart start) {
  budget_.spend(Budget::kOption);
  for (const jvm::OptionVariable& variable : jvm::kOptionVariables) {
    if (const auto value = variables_.getExported(variable.name)) readerFor(start).readVariable(variable, *value);
  }
  if (route_.hidden || trace_.ranUnseenCode) start.visibility = Visibility::Hidden;
  start.shortLived |= start.circumstance.captured;
  if (!start.guessed) endEarlier(start.circumstance);
  if (trace_.starts.size() == kMostStarts) {
    const auto least =
        std::ranges::find_if(trace_.starts, [](const JvmStart& one) { return one.guessed || one.shortLived; });
    if (least == trace_.starts.end()) runUnseen("the rest of its script");
    trace_.starts.erase(least != trace_.starts.end() ? least : trace_.starts.begin());
  }
  trace_.starts.push_back(std::move(start));
}

// What runs next tells which of the earlier JVMs were only steps on the way.
void Tracer::endEarlier(const shell::Circumstance& next) {
  for (JvmStart& start : trace_.starts) {
    const shell::Circumstance& earlier = start.circumstance;
    const bool follows = next.branch == 0 || earlier.branch == 0 || next.branch == earlier.branch;
    const bool isReplaced = next.replaces && follows && !earlier.replaces && !earlier.background;
    start.shortLived |= start.options.onlyAsks || isReplaced;
  }
}

void Tracer::noteOther(const Command& command) {
  if (command.circumstance.captured) return;
  shell::Circumstance next = command.circumstance;
  next.replaces &= command.name() != "tail" && command.name() != "sleep";
  endEarlier(next);
  // A script that goes on to wait, or to run something else, was not waiting for a server.
  if (command.name() == "sleep" || next.replaces) {
    std::erase_if(trace_.starts, [](const JvmStart& start) {
      return start.guessed && !start.circumstance.background && !start.circumstance.replaces;
    });
  }
}

OptionReader Tracer::readerFor(JvmStart& start) {
  return {start.options, [this](const shell::Value& path) { return open(path); }, budget_};
}

std::optional<JvmStart> mainStart(const Trace& trace) {
  const auto rank = [](const JvmStart& start) {
    return start.shortLived || start.options.onlyAsks ? 0 : start.guessed ? 1 : 2;
  };
  const JvmStart* last = nullptr;
  for (const JvmStart& start : trace.starts) {
    if (last == nullptr || rank(start) >= rank(*last)) last = &start;
  }
  if (last == nullptr) return std::nullopt;
  JvmStart main = *last;
  bool differs = false;
  for (const JvmStart& start : std::span(trace.starts.data(), last)) {
    if (rank(start) != 2 || !isAlternative(start, main)) continue;
    differs |= keepShared(main.options.invocation, start.options.invocation);
    differs |= main.options.unread.empty() && !start.options.unread.empty();
    main.visibility = std::max(main.visibility, start.visibility);
  }
  if (differs) main.options.unread.push_back({"a branch of its script"});
  return main;
}

}  // namespace ergoguard::launch
