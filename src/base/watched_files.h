#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace ergoguard {

struct File {
  std::string path;
  std::string bytes;

  bool operator==(const File&) const = default;
};

// Files that change together, as those of a mounted Secret do. It compares their bytes, since the kubelet swaps a
// symbolic link further up, which changes nothing that a watch on the file would see.
class WatchedFiles {
 public:
  explicit WatchedFiles(std::vector<std::string> paths) : paths_(std::move(paths)) {}

  Result<std::vector<File>> read();

  // Nothing if the files, or the reason why they cannot be read, are the same as at the last reading.
  std::optional<Result<std::vector<File>>> readIfChanged();

 private:
  std::vector<std::string> paths_;
  Result<std::vector<File>> last_;
};

}  // namespace ergoguard
