#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <regex.h>

namespace ergoguard::inspect {

// A POSIX regular expression. One that could take long to match, by a repeat count or a back reference, is not valid.
class Pattern {
 public:
  Pattern(const std::string& text, bool isExtended, bool ignoresCase);

  bool isValid() const { return compiled_ != nullptr; }
  // The match and its nine groups, or nothing. `at` is set to where it begins.
  std::vector<std::string> search(const std::string& text, bool isStart = true, std::size_t* at = nullptr) const;

 private:
  std::shared_ptr<regex_t> compiled_;
};

// The commands s/A/B/, s/A/B/g and /A/d.
class SedScript {
 public:
  SedScript(std::string_view text, bool isExtended);

  bool isValid() const { return isValid_; }
  // It only puts backslashes before characters, so whatever it is given comes out of `eval` as it was.
  bool onlyQuotes() const;
  // Nothing for a line that it deletes.
  std::optional<std::string> edit(std::string line) const;

 private:
  struct Command {
    Pattern pattern;
    std::optional<std::string> replacement;
    bool isGlobal = false;
  };

  std::vector<Command> commands_;
  bool isValid_ = true;
};

}  // namespace ergoguard::inspect
