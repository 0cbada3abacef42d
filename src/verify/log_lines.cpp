#include "verify/log_lines.h"

#include <istream>

namespace ergoguard::verify {

bool LogLines::next(std::string& line) {
  line.clear();
  for (bool isFirstPiece = true;; isFirstPiece = false) {
    const std::size_t taken = in_.getline(buffer_.data(), std::ssize(buffer_)).gcount();
    bytes_ += taken;
    if (taken == 0 || in_.bad() || bytes_ > kMaxLogBytes) return false;
    if (!in_.fail()) {
      if (isFirstPiece) line.assign(buffer_, 0, in_.eof() ? taken : taken - 1);
      return ++lines_ <= kMaxLogLines;
    }
    in_.clear();  // The buffer was full before the line ended.
  }
}

std::optional<Error> LogLines::refusal() const {
  if (bytes_ <= kMaxLogBytes && lines_ <= kMaxLogLines) return std::nullopt;
  const std::string limit = bytes_ > kMaxLogBytes ? formatBytes(kMaxLogBytes) : fmt::format("{} lines", kMaxLogLines);
  return Error{.cause = fmt::format("standard input is longer than the limit of {}; give the start of the log, as "
                                    "head -n 100000 does",
                                    limit)};
}

}  // namespace ergoguard::verify
