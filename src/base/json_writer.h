#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ergoguard {

// Writes JSON straight into a string: building a document first would cost more than judging the review.
// The caller balances the brackets, and gives valid UTF-8, and keys that need no escape.
class JsonWriter {
 public:
  JsonWriter();

  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& key(std::string_view name);
  JsonWriter& text(std::string_view value);
  JsonWriter& number(std::int64_t value);
  JsonWriter& boolean(bool value);

  // A member, unless `value` is empty.
  JsonWriter& field(std::string_view name, std::string_view value);

  std::string finish() { return std::move(json_); }

 private:
  JsonWriter& literal(std::string_view json);

  std::string json_;
  bool needsComma_ = false;
};

}  // namespace ergoguard
