#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.h"
#include "base/result.h"

// The syntax of POSIX sh, and as much of bash as start scripts use. The text of a here-document is left out.
namespace ergoguard::shell {

struct Node;
struct Part;
using Word = std::vector<Part>;

struct Part {
  enum class Kind : std::uint8_t {
    Literal,     // text
    Parameter,   // ${text operation words[0]}
    Command,     // $(commands[0])
    Arithmetic,  // $((words[0]))
    Array,       // name=(words...)
    Unknown,     // Text that the kubelet fills in, or an expansion that is not modelled.
  };

  Kind kind = Kind::Literal;
  bool quoted = false;
  std::string text;
  std::string operation;  // ":-", "%%" and so on.
  std::vector<Word> words;
  std::vector<Node> commands;
};

struct Node {
  enum class Kind : std::uint8_t {
    Sequence,    // children
    AndOr,       // children, with '&' or '|' in `text` between each two
    Pipeline,    // children
    Not,         // children[0]
    Background,  // children[0]
    Subshell,    // children[0]
    Diverted,    // children[0], whose output goes into the file words[0]
    Silenced,    // children[0], whose output goes to a device or another stream
    Fed,         // children[0], whose input is the file words[0] or, if `text` says so, that string or a here-document
    Simple,      // words, assignments included
    Test,        // [[ words ]]
    Arithmetic,  // ((text))
    If,          // children: the condition, then, else
    While,       // children: the condition, the body
    For,         // for text in words; children[0]
    Case,        // case words[0]; each child is a Sequence whose `words` are its patterns
    Function,    // text() children[0]
  };

  Kind kind = Kind::Sequence;
  std::string text;
  std::vector<Word> words;
  std::vector<Node> children;
};

struct Script {
  Node root;
  std::string source;
};

// In time linear in `text`. It fails once `budget` is exhausted.
Result<Script> parse(std::string_view text, Budget& budget);

}  // namespace ergoguard::shell
