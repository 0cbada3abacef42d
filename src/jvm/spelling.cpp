#include "jvm/spelling.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::jvm {
namespace {

constexpr SizeOption kSizeOptions[] = {
    {"-XX:MaxHeapSize=", Flag::MaxHeapSize, Topic::Heap}, {"-Xmx", Flag::MaxHeapSize, Topic::Heap},
    {"-Xms", Flag::InitialHeapSize, Topic::Tuning},       {"-Xmn", Flag::NewSize, Topic::Tuning},
    {"-Xss", Flag::StackSize, Topic::OtherMemory},        {"-mx", Flag::MaxHeapSize, Topic::Heap, true},
    {"-ms", Flag::InitialHeapSize, Topic::Tuning, true}};

// The row of either table that describes `text`, as its flag and topic.
std::pair<Flag, Topic> identify(std::string_view text) {
  if (!text.starts_with("-X")) return {Flag::Other, Topic::None};
  if (const SizeOption* size = findSizeOption(text)) return {size->flag, size->topic};
  const FlagHistory* history = text.starts_with(kFlagPrefix) ? findFlag(syntaxOf(text).name) : nullptr;
  return history != nullptr ? std::pair(history->flag, history->topic) : std::pair(Flag::Other, Topic::None);
}

}  // namespace

FlagSyntax syntaxOf(std::string_view text) {
  text.remove_prefix(kFlagPrefix.size());
  FlagSyntax syntax;
  if (text.starts_with('+') || text.starts_with('-')) {
    syntax.sign = text.front() == '+';
    text.remove_prefix(1);
  }
  const std::size_t equals = text.find('=');
  syntax.name = text.substr(0, equals);
  if (equals != std::string_view::npos) syntax.value = text.substr(equals + 1);
  return syntax;
}

const SizeOption* findSizeOption(std::string_view text) {
  const SizeOption* found =
      std::ranges::find_if(kSizeOptions, [text](const SizeOption& option) { return text.starts_with(option.prefix); });
  return found != std::end(kSizeOptions) ? found : nullptr;
}

Flag flagOf(std::string_view text) { return identify(text).first; }

Topic topicOf(std::string_view option) { return identify(option).second; }

bool fixesHeap(std::string_view option) { return flagOf(option) == Flag::MaxHeapSize; }

bool namesOptionFile(std::string_view text) { return startsWithOneOf(text, {"-XX:Flags=", "-XX:VMOptionsFile="}); }

bool isHarmlessOption(std::string_view start) {
  if (startsWithOneOf(start, {"-D", "-javaagent:", "-agentlib:", "-agentpath:", "-Xlog", "-Xbootclasspath", "-Xrun",
                              "--add-", "-verbose", "-XX:StartFlightRecording", "-XX:FlightRecorderOptions"}))
    return true;
  const Topic topic = topicOf(start);
  if (topic != Topic::None) return topic == Topic::OtherMemory;
  if (!start.starts_with(kFlagPrefix) || namesOptionFile(start)) return false;
  const FlagSyntax syntax = syntaxOf(start);
  return syntax.value && isName(syntax.name);
}

}  // namespace ergoguard::jvm
