#include "inspect/script_writer.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::inspect {
namespace {

// A word, and the rows that have it.
struct Column {
  Word word;
  std::vector<bool> rows;
};

// The variables that must be set, and those that must be empty.
struct Condition {
  unsigned set = 0;
  unsigned empty = 0;

  bool holdsIn(unsigned row) const { return (row & set) == set && (row & empty) == 0; }
  bool operator==(const Condition&) const = default;
};

// Each row is threaded through the columns so far, and gets a new one for a word that is not ahead of it.
std::vector<Column> columnsOf(const std::vector<std::vector<Word>>& table) {
  std::vector<Column> columns;
  std::vector<std::size_t> longestFirst(table.size());
  std::iota(longestFirst.begin(), longestFirst.end(), 0);
  std::ranges::stable_sort(longestFirst, std::greater(),
                           [&](std::size_t row) { return std::pair(table[row].size(), row); });
  for (const std::size_t row : longestFirst) {
    const std::vector<Word>& words = table[row];
    auto from = columns.begin();
    for (auto word = words.begin(); word != words.end(); ++word) {
      auto column = std::ranges::find(from, columns.end(), *word, &Column::word);
      if (column == columns.end()) {
        const auto isLater = [&](const Column& one) { return std::find(word, words.end(), one.word) != words.end(); };
        column = columns.insert(std::find_if(from, columns.end(), isLater), {*word, std::vector<bool>(table.size())});
      }
      column->rows[row] = true;
      from = column + 1;
    }
  }
  return columns;
}

// Conditions of which one holds in just these rows. Each begins as one row, and sheds what it does not need.
std::vector<Condition> conditionsFor(const std::vector<bool>& rows) {
  const auto count = static_cast<unsigned>(rows.size());
  const auto isExact = [&](const Condition& condition) {
    for (unsigned row = 0; row < count; ++row) {
      if (condition.holdsIn(row) && !rows[row]) return false;
    }
    return true;
  };
  std::vector<Condition> conditions;
  for (unsigned row = 0; row < count; ++row) {
    if (!rows[row] || std::ranges::any_of(conditions, [row](const Condition& one) { return one.holdsIn(row); }))
      continue;
    Condition condition{row, (count - 1) & ~row};
    for (unsigned bit = 1; bit < count; bit <<= 1) {
      if (const Condition wider{condition.set & ~bit, condition.empty & ~bit}; isExact(wider)) condition = wider;
    }
    conditions.push_back(condition);
  }
  return conditions;
}

class ScriptWriter {
 public:
  explicit ScriptWriter(const std::vector<std::string>& variables) : variables_(variables) {}

  // The words of one place, after any lines that they need.
  std::string spell(const std::vector<Column>& columns) {
    std::vector<std::string> parts;
    for (auto first = columns.begin(); first != columns.end();) {
      const auto last = std::find_if(first, columns.end(), [&](const Column& one) { return one.rows != first->rows; });
      std::vector<std::string> words;
      for (auto column = first; column != last; ++column) words.push_back(column->word.text);
      add(join(words, " "), conditionsFor(first->rows), parts);
      first = last;
    }
    return join(parts, " ");
  }

  std::string lines;

 private:
  const std::string& nameOf(unsigned bit) const { return variables_[std::countr_zero(bit)]; }

  void add(const std::string& words, const std::vector<Condition>& conditions, std::vector<std::string>& parts) {
    const Condition only = conditions.size() == 1 ? conditions.front() : Condition{~0U, ~0U};
    if (only == Condition{}) return parts.push_back(words);
    if (only.empty == 0 && std::has_single_bit(only.set)) {
      const std::string& name = nameOf(only.set);
      return parts.push_back(words == fmt::format("${{{}}}", name) ? "$" + name
                                                                   : fmt::format("${{{}:+{}}}", name, words));
    }
    if (only.set == 0 && std::has_single_bit(only.empty) && !parts.empty() &&
        addDefault(nameOf(only.empty), words, parts.back()))
      return;
    const std::string name = fmt::format("part{}", ++parts_);
    for (const Condition& condition : conditions)
      lines += fmt::format("{} && {}=\"{}\"\n", test(condition), name, words);
    parts.push_back("$" + name);
  }

  // Makes "${A:-WORDS}" of "$A", and "-Xmx${A:-300}m" of "${A:+-Xmx${A}m}".
  static bool addDefault(const std::string& name, std::string_view words, std::string& earlier) {
    const std::string variable = fmt::format("${{{}}}", name);
    const std::string whole = earlier == "$" + name ? fmt::format("${{{}:+{}}}", name, variable) : earlier;
    std::string_view used = whole;
    if (!take(used, fmt::format("${{{}:+", name)) || !contains(used, variable)) return false;
    used.remove_suffix(1);
    const std::string_view before = used.substr(0, used.find(variable));
    const std::string_view after = used.substr(before.size() + variable.size());
    if (!take(words, before) || !words.ends_with(after)) return false;
    earlier = fmt::format("{}${{{}:-{}}}{}", before, name, words.substr(0, words.size() - after.size()), after);
    return true;
  }

  std::string test(const Condition& condition) const {
    std::vector<std::string> tests;
    for (unsigned bit = 1; bit < 1U << variables_.size(); bit <<= 1) {
      if (((condition.set | condition.empty) & bit) != 0)
        tests.push_back(fmt::format("[ {} \"${}\" ]", (condition.set & bit) != 0 ? "-n" : "-z", nameOf(bit)));
    }
    return join(tests, " && ");
  }

  const std::vector<std::string>& variables_;
  int parts_ = 0;
};

}  // namespace

std::string writeScript(const std::vector<std::string>& variables, const std::vector<std::vector<Word>>& table,
                        const std::vector<std::string_view>& places) {
  const std::vector<Column> columns = columnsOf(table);
  ScriptWriter writer(variables);
  const auto wordsIn = [&](std::string_view place) {
    std::vector<Column> own;
    std::ranges::copy_if(columns, std::back_inserter(own),
                         [&](const Column& column) { return column.word.place == place; });
    return writer.spell(own);
  };
  // As a prefix they hold for java alone, and its words are expanded before they change.
  std::string command;
  for (const std::string_view place : places) {
    if (const std::string words = wordsIn(place); words != fmt::format("${}", place))
      command += fmt::format("{}=\"{}\" ", place, words);
  }
  command += trim("exec java " + wordsIn(""));
  return writer.lines + command + "\n";
}

}  // namespace ergoguard::inspect
