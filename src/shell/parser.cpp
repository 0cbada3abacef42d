#include "shell/parser.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::shell {
namespace {

Node around(Node::Kind kind, Node child) {
  Node node{.kind = kind};
  node.children.push_back(std::move(child));
  return node;
}

Node unwrapped(Node node) { return node.children.size() == 1 ? std::move(node.children.front()) : std::move(node); }

std::string spelling(const Word& word) {
  std::string text;
  for (const Part& part : word) text += part.text;
  return text;
}

}  // namespace

Result<Script> parse(std::string_view text, Budget& budget) {
  return Parser(text, budget).script().map([text](Node root) { return Script{std::move(root), std::string(text)}; });
}

Result<Node> Parser::script() {
  Node root = list();
  if (!rest_.empty()) reject("unexpected " + inQuotes(rest_.substr(0, rest_.find_first_of(" \n"))));
  if (error_) return fail(*error_);
  return root;
}

Node Parser::list() {
  Node sequence;
  for (skipLines(); !atListEnd(); skipLines()) {
    Node next = andOr();
    if (take(rest_, "&")) {
      next = around(Node::Kind::Background, std::move(next));
    } else if (!atListEnd() && !take(rest_, ";") && !rest_.starts_with('\n')) {
      reject("expected the end of the command");
    }
    sequence.children.push_back(std::move(next));
  }
  return sequence;
}

Node Parser::andOr() {
  Node chain = around(Node::Kind::AndOr, pipeline());
  while (startsWithOneOf(rest_, {"&&", "||"})) {
    chain.text += rest_.front();
    rest_.remove_prefix(2);
    skipLines();
    chain.children.push_back(pipeline());
  }
  return unwrapped(std::move(chain));
}

Node Parser::pipeline() {
  const bool negates = takeKeyword("!");
  Node stages = around(Node::Kind::Pipeline, command());
  while (!rest_.starts_with("||") && (take(rest_, "|&") || take(rest_, "|"))) {
    skipLines();
    stages.children.push_back(command());
  }
  return negates ? around(Node::Kind::Not, unwrapped(std::move(stages))) : unwrapped(std::move(stages));
}

Node Parser::command() {
  const Nested nested(*this);
  pay(2 * Budget::kWord);
  skipBlanks();
  std::vector<Node> outer = std::exchange(redirections_, {});
  Node node = compound();
  for (skipBlanks(); redirection();) skipBlanks();
  for (Node& redirected : std::exchange(redirections_, std::move(outer))) {
    redirected.children.push_back(std::move(node));
    node = std::move(redirected);
  }
  return node;
}

Node Parser::compound() {
  if (rest_.starts_with("((")) return {.kind = Node::Kind::Arithmetic, .text = std::string(doubleParentheses())};
  if (const bool subshell = take(rest_, "("); subshell || takeKeyword("{")) {
    Node body = list();
    expect(subshell ? ")" : "}");
    return subshell ? around(Node::Kind::Subshell, std::move(body)) : std::move(body);
  }
  if (takeKeyword("if")) return ifClause();
  if (takeKeyword("while")) return whileClause(false);
  if (takeKeyword("until")) return whileClause(true);
  if (takeKeyword("for")) return forClause();
  if (takeKeyword("case")) return caseClause();
  if (takeKeyword("[[")) return doubleBrackets();
  if (takeKeyword("function")) return function(spelling(word()));
  return simple();
}

Node Parser::simple() {
  Node node{.kind = Node::Kind::Simple};
  bool redirects = false;
  for (;; skipBlanks()) {
    if (redirection()) {
      redirects = true;
    } else if (atWord()) {
      node.words.push_back(word());
    } else {
      break;
    }
  }
  if (node.words.size() == 1 && rest_.starts_with('(')) return function(spelling(node.words.front()));
  if (node.words.empty() && !redirects) reject("expected a command");
  return node;
}

Node Parser::function(std::string name) {
  skipBlanks();
  if (take(rest_, "(")) expect(")");
  skipLines();
  Node node = around(Node::Kind::Function, command());
  node.text = std::move(name);
  return node;
}

Node Parser::ifClause() {
  const Nested nested(*this);
  Node node = around(Node::Kind::If, list());
  expect("then");
  node.children.push_back(list());
  if (takeKeyword("elif")) {
    node.children.push_back(ifClause());
    return node;
  }
  node.children.push_back(takeKeyword("else") ? list() : Node{});
  expect("fi");
  return node;
}

Node Parser::whileClause(bool until) {
  Node node = around(Node::Kind::While, until ? around(Node::Kind::Not, list()) : list());
  node.children.push_back(loopBody());
  return node;
}

Node Parser::forClause() {
  if (rest_.starts_with("((")) {
    Node node = around(Node::Kind::While, compound());
    node.children.push_back(loopBody());
    return node;
  }
  Node node{.kind = Node::Kind::For, .text = spelling(word())};
  skipLines();
  if (takeKeyword("in")) {
    for (; atWord(); skipBlanks()) node.words.push_back(word());
  } else {
    node.words.push_back({{.kind = Part::Kind::Parameter, .quoted = true, .text = "@"}});
  }
  node.children.push_back(loopBody());
  return node;
}

Node Parser::loopBody() {
  skipBlanks();
  take(rest_, ";");
  skipLines();
  expect("do");
  Node body = list();
  expect("done");
  return body;
}

Node Parser::caseClause() {
  Node node{.kind = Node::Kind::Case, .words = {word()}};
  skipLines();
  expect("in");
  for (skipLines(); !rest_.empty() && !atKeyword("esac"); skipLines()) {
    take(rest_, "(");
    std::vector<Word> patterns;
    do {
      skipBlanks();
      patterns.push_back(word());
      pay();
      skipBlanks();
    } while (take(rest_, "|"));
    expect(")");
    node.children.push_back(list());
    node.children.back().words = std::move(patterns);
    if (!take(rest_, ";;")) break;
  }
  expect("esac");
  return node;
}

Node Parser::doubleBrackets() {
  Node node{.kind = Node::Kind::Test};
  for (skipLines(); !rest_.empty() && !atKeyword("]]"); skipLines()) {
    if (atWord()) {
      node.words.push_back(word());
      continue;
    }
    const std::string_view token = rest_.substr(0, startsWithOneOf(rest_, {"&&", "||"}) ? 2 : 1);
    node.words.push_back({{.text = std::string(token)}});
    rest_.remove_prefix(token.size());
    pay();
  }
  expect("]]");
  return node;
}

bool Parser::redirection() {
  std::string_view rest = rest_;
  const std::string_view stream = takeWhile(rest, isDigit);
  if (rest.starts_with("&>")) rest.remove_prefix(1);
  if (!startsWithOneOf(rest, {"<", ">"}) || startsWithOneOf(rest, {"<(", ">("})) return false;
  std::string_view operation;
  for (const std::string_view one : {"<<<", "<<-", "<<", ">>", "<&", ">&", "<>", ">|", "<", ">"}) {
    if (operation.empty() && take(rest, one)) operation = one;
  }
  rest_ = rest;
  skipBlanks();
  if (!atWord()) reject("expected a file after " + std::string(operation));
  const Word target = word();
  using enum Node::Kind;
  const bool writesFile = isOneOf(operation, {">", ">>", ">|"}) && !spelling(target).starts_with("/dev/");
  const Node::Kind kind = writesFile ? Diverted : operation.starts_with('>') ? Silenced : Fed;
  // One of each kind, so that a long list of them cannot make the tree deep.
  if ((writesFile || isOneOf(stream, {"", "0", "1"})) && std::ranges::count(redirections_, kind, &Node::kind) == 0) {
    pay(Budget::kWord);
    redirections_.push_back({.kind = kind, .text = std::string(operation), .words = {target}});
  }
  if (operation == "<<" || operation == "<<-") hereDocuments_.push_back({spelling(target), operation == "<<-"});
  return true;
}

void Parser::skipBlanks() {
  while (take(rest_, " ") || take(rest_, "\t") || take(rest_, "\\\n")) {
  }
  if (rest_.starts_with('#')) takeWhile(rest_, [](char c) { return c != '\n'; });
}

void Parser::skipLines() {
  for (skipBlanks(); take(rest_, "\n"); skipBlanks()) skipHereDocuments();
}

void Parser::skipHereDocuments() {
  for (const HereDocument& document : std::exchange(hereDocuments_, {})) {
    while (!rest_.empty()) {
      if (document.stripsTabs) takeWhile(rest_, [](char c) { return c == '\t'; });
      const std::string_view line = takeWhile(rest_, [](char c) { return c != '\n'; });
      take(rest_, "\n");
      if (line == document.delimiter) break;
    }
  }
}

bool Parser::atWord() const {
  return !rest_.empty() && (!contains(kDelimiters, rest_.substr(0, 1)) || startsWithOneOf(rest_, {"<(", ">("}));
}

bool Parser::atListEnd() const {
  const auto closers = {"then", "else", "elif", "fi", "do", "done", "esac", "}"};
  return rest_.empty() || startsWithOneOf(rest_, {")", ";;"}) ||
         std::ranges::any_of(closers, [this](std::string_view closer) { return atKeyword(closer); });
}

bool Parser::atKeyword(std::string_view keyword) const {
  return rest_.starts_with(keyword) && contains(kDelimiters, rest_.substr(keyword.size(), 1));
}

bool Parser::takeKeyword(std::string_view keyword) {
  if (!atKeyword(keyword)) return false;
  rest_.remove_prefix(keyword.size());
  skipBlanks();
  return true;
}

void Parser::expect(std::string_view token) {
  skipBlanks();
  if (!(token == ")" ? take(rest_, token) : takeKeyword(token))) reject("expected " + inQuotes(token));
}

void Parser::pay(std::size_t units) {
  if (!budget_.spend(units)) reject("it is too long to follow");
}

void Parser::reject(std::string cause) {
  if (!error_) {
    const auto lines = std::ranges::count(text_.substr(0, text_.size() - rest_.size()), '\n');
    error_ = Error{.cause = std::move(cause), .line = static_cast<int>(lines) + 1};
  }
  rest_ = {};
}

}  // namespace ergoguard::shell
