#include "launch/argument_file.h"

#include <string>

#include "base/characters.h"

namespace ergoguard::launch {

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
      } else if (next == quote || (quote == 0 && isQuote(next))) {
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

}  // namespace ergoguard::launch
