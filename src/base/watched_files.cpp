#include "base/watched_files.h"

#include "base/files.h"

namespace ergoguard {
namespace {

bool sameReading(const Result<std::vector<File>>& a, const Result<std::vector<File>>& b) {
  return a && b ? *a == *b : !a && !b && describe(a.error()) == describe(b.error());
}

Result<std::vector<File>> readAll(const std::vector<std::string>& paths) {
  std::vector<File> files;
  for (const std::string& path : paths) {
    Result<std::string> bytes = readFile(path);
    if (!bytes) return fail(std::move(bytes.error()));
    files.push_back({path, *std::move(bytes)});
  }
  return files;
}

}  // namespace

Result<std::vector<File>> WatchedFiles::read() { return last_ = readAll(paths_); }

std::optional<Result<std::vector<File>>> WatchedFiles::readIfChanged() {
  Result<std::vector<File>> now = readAll(paths_);
  // A swap between two reads gives the old certificate with the new key, so a change counts once it is read twice.
  if (sameReading(last_, now) || !sameReading(now, readAll(paths_))) return std::nullopt;
  return last_ = std::move(now);
}

}  // namespace ergoguard
