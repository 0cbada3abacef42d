#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "base/files.h"
#include "base/result.h"

namespace ergoguard {

// What a file holds that the kubelet may swap at any time: a token, a CA, a Docker config. Thread-safe.
template <typename T>
class ReloadedFile {
 public:
  using Parse = std::function<Result<T>(const std::string& text)>;

  // The file must be good now. An empty path stands for no file, and leaves the value at `absent`.
  Result<void> open(std::string path, Parse parse, T absent = {}) {
    path_ = std::move(path);
    parse_ = std::move(parse);
    value_ = std::move(absent);
    return reload();
  }

  // The last content that was good.
  T current() {
    const std::lock_guard lock(mutex_);
    reload();
    return value_;
  }

 private:
  Result<void> reload() {
    if (path_.empty()) return {};
    Result<std::string> text = readFile(path_);
    if (!text) return fail(text.error());
    if (text_ == *text) return {};
    Result<T> parsed = parse_(*text);
    if (!parsed) {
      parsed.error().file = path_;
      return fail(parsed.error());
    }
    text_ = *std::move(text);
    value_ = *std::move(parsed);
    return {};
  }

  std::mutex mutex_;
  std::string path_;
  Parse parse_;
  std::optional<std::string> text_;
  T value_;
};

}  // namespace ergoguard
