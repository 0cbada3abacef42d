#pragma once

#include <optional>

#include "shell/syntax.h"

namespace ergoguard::shell {

// Recursive descent with no separate lexer, as words and commands nest in each other. After the first fault it sees
// the end of the text, so every loop stops. Commands are in parser.cpp, and words in word_parser.cpp.
class Parser {
 public:
  Parser(std::string_view text, Budget& budget, int depth = 0)
      : text_(text), rest_(text), budget_(budget), depth_(depth) {
    pay(2 * Budget::kScannedByte * text.size());
  }

  Result<Node> script();

 private:
  enum class Quoting { None, Double };
  class Nested;
  struct HereDocument {
    std::string delimiter;
    bool stripsTabs;
  };

  Node list();
  Node andOr();
  Node pipeline();
  Node command();
  Node compound();
  Node simple();
  Node ifClause();
  Node whileClause(bool until);
  Node forClause();
  Node caseClause();
  Node loopBody();
  Node doubleBrackets();
  Node function(std::string name);
  bool redirection();

  Word word();
  void readUntil(Word& word, std::string_view stops, Quoting quoting);
  void escape(Word& word, Quoting quoting);
  void doubleQuoted(Word& word);
  void dollar(Word& word, Quoting quoting);
  Part braced(Quoting quoting);
  Part substitution();
  Part backquoted();
  Part array();
  std::string ansiQuoted();
  std::string_view doubleParentheses();

  void skipBlanks();
  void skipLines();
  void skipHereDocuments();
  bool atWord() const;
  bool atListEnd() const;
  bool atKeyword(std::string_view keyword) const;
  bool takeKeyword(std::string_view keyword);
  void expect(std::string_view token);
  void pay(std::size_t units = Budget::kWord);
  void reject(std::string cause);

  std::string_view text_;
  std::string_view rest_;
  Budget& budget_;
  int depth_;
  std::vector<Node> redirections_;  // Of the command that is being read.
  std::vector<HereDocument> hereDocuments_;
  std::optional<Error> error_;
};

class Parser::Nested {
 public:
  explicit Nested(Parser& parser) : parser_(parser) {
    constexpr int kDeepest = 64;
    if (++parser_.depth_ > kDeepest) parser_.reject("it is nested too deeply");
  }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --parser_.depth_; }

 private:
  Parser& parser_;
};

inline constexpr std::string_view kDelimiters = " \t\n;&|()<>";

}  // namespace ergoguard::shell
