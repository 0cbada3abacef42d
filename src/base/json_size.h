#pragma once

#include <cstddef>
#include <string_view>

namespace ergoguard {

// A value costs far more memory than the two bytes that can spell it, so the length of a text is no bound by itself.
inline constexpr std::size_t kMaxValues = 250'000;

// What a JSON text will take, told without parsing it.
struct JsonSize {
  explicit JsonSize(std::string_view json);

  // The most memory that parsing it and reading it into objects takes.
  std::size_t readingBytes() const;

  std::size_t bytes;
  std::size_t maps;    // No fewer than there are.
  std::size_t values;  // No fewer than there are, and over kMaxValues only if there are that many.
};

}  // namespace ergoguard
