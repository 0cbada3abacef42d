#pragma once

#include <iosfwd>
#include <optional>
#include <string>

#include "base/result.h"
#include "base/units.h"

namespace ergoguard::verify {

// -Xlog rotates at six files of 20M by default, and a kubelet keeps less.
inline constexpr std::size_t kMaxLogBytes = 256 * kMi;
inline constexpr std::size_t kMaxLogLines = 5'000'000;
// Linux allows a variable 128Ki, so no JVM says this much of itself on one line.
inline constexpr std::size_t kLongestJvmLine = kMi;

// The lines of a log, in constant memory.
class LogLines {
 public:
  explicit LogLines(std::istream& in) : in_(in), buffer_(kLongestJvmLine + 1, '\0') {}

  // False at the end, or at a limit. A line that is too long to be the JVM's comes out empty.
  bool next(std::string& line);

  std::optional<Error> refusal() const;

 private:
  std::istream& in_;
  std::string buffer_;
  std::size_t bytes_ = 0;
  std::size_t lines_ = 0;
};

}  // namespace ergoguard::verify
