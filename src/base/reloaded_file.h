#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/watched_files.h"

namespace ergoguard {

// What a watched file holds, for those who look at it on each use: a token, a CA, a Docker config. Thread-safe.
template <typename T>
class ReloadedFile {
 public:
  using Parse = std::function<Result<T>(const std::string& text)>;

  // The file must be good now. An empty path stands for no file, and leaves the value at `absent`.
  Result<void> open(std::string path, Parse parse, T absent = {}) {
    parse_ = std::move(parse);
    value_ = std::move(absent);
    if (path.empty()) return {};
    return use(file_.emplace(std::vector{std::move(path)}).read());
  }

  // The last content that was good.
  T current() {
    const std::lock_guard lock(mutex_);
    if (const auto changed = file_ ? file_->readIfChanged() : std::nullopt) use(*changed);
    return value_;
  }

 private:
  Result<void> use(const Result<std::vector<File>>& read) {
    if (!read) return fail(read.error());
    Result<T> parsed = parse_(read->front().bytes);
    if (!parsed) {
      parsed.error().file = read->front().path;
      return fail(parsed.error());
    }
    value_ = *std::move(parsed);
    return {};
  }

  std::mutex mutex_;
  std::optional<WatchedFiles> file_;
  Parse parse_;
  T value_;
};

}  // namespace ergoguard
