#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>

#include "shell/host.h"
#include "shell/syntax.h"
#include "shell/variables.h"

namespace ergoguard::shell {

// Follows a script without running anything, and tells the host of each program that it would start. Where a condition
// cannot be decided it follows both ways, and keeps what they agree on. Control flow is in shell.cpp, simple commands
// in builtins.cpp, and words in expansion.cpp.
class Shell {
 public:
  // A profile's script has the origin kImage. In it, a file exists only if the Pod mounts it.
  Shell(Host& host, Origin origin, const Circumstance& circumstance, bool isProfile = false);

  // `arguments` are $1 and onward.
  void run(const Script& script, const Argv& arguments);

 private:
  enum class Flow { Normal, Continue, Break, Return, Exit };
  using Action = std::function<void()>;
  class Fields;

  Truth execute(const Node& node);
  Truth dispatch(const Node& node);
  Truth andOr(const Node& node);
  Truth ifClause(const Node& node);
  void whileLoop(const Node& node);
  void forLoop(const Node& node);
  void caseClause(const Node& node);
  void subshell(const Node& node);
  void diverting(bool diverts, const Action& action);
  void oneOf(const std::vector<Action>& branches);
  void leavable(Flow exit, const Action& body);
  Truth test(const Argv& words, bool doubleBrackets);

  Truth simple(const Node& node);
  Truth invoke(Argv argv);
  std::optional<Truth> builtin(const std::string& name, const Argv& arguments);
  bool leave(std::string_view name);
  bool changeState(std::string_view name, const Argv& arguments);
  void assign(const Word& word, bool exported);
  void declare(const std::string& command, std::span<const Word> words);
  void declareExpanded(const Value& field, bool exported);
  void setOptions(const Argv& arguments);
  void shift(const Argv& arguments);
  void forget(std::string_view name);
  Truth callFunction(const Node& body, const Argv& arguments);
  Truth evaluate(const Value& code, const Origin& source);
  Truth source(const Argv& arguments);

  // What commands print and read, in streams.cpp. These are followed only on a System.
  Truth redirect(const Node& node);
  Truth pipeline(const Node& node);
  Outcome capture(const Node& node, const std::optional<Value>& input);
  Value printedBy(const Node& commands);
  void print(const Value& text);
  std::optional<Truth> imitate(const Argv& argv);
  std::optional<Truth> readLine(const Argv& arguments);
  bool repeatWhileKnown(const Node& loop);

  Argv fields(std::span<const Word> words);
  Value value(const Word& word);
  Value pattern(const Word& word);
  void expand(const Word& word, Fields& fields, bool splitsLiterals);
  void expandPart(const Part& part, Fields& fields, bool splitsLiterals);
  void expandParameter(const Part& part, Fields& fields);
  void expandAlternative(const Part& part, Value text, bool isSet, Fields& fields);
  std::optional<Value> parameter(const std::string& name);
  Value output(const Node& commands);
  Value arithmetic(const Word& expression);

  Host& host_;
  Variables& variables_;
  Budget& budget_;
  System* system_;
  Origin origin_;
  Circumstance circumstance_;
  bool isProfile_;

  Flow flow_ = Flow::Normal;
  bool mayHaveLeft_ = false;  // Some branch left the enclosing loop or function.
  bool tookAsUnset_ = false;
  bool exportsAll_ = false;
  bool isCapturing_ = false;
  std::optional<Truth> returned_;  // By the branches of a function that have left it.
  std::map<std::string, const Node*, std::less<>> functions_;
  std::deque<Script> loaded_;  // Holds the functions that `eval` and `.` define.
  std::vector<std::pair<std::string, Variables::Slot>> shadowed_;
};

}  // namespace ergoguard::shell
