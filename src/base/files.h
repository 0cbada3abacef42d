#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>

#include "base/result.h"
#include "base/units.h"

namespace ergoguard {

inline constexpr std::size_t kMaxFileBytes = 256 * kMi;

// Fills a part of the buffer and gives its length: 0 at the end, and less where the stream has broken.
using ByteSource = std::function<std::ptrdiff_t(std::span<char> buffer)>;

// The bytes of a file of at most kMaxFileBytes. An error carries the path.
Result<std::string> readFile(const std::string& path);

// The same for a stream, which errors call `name`.
Result<std::string> readStream(std::istream& stream, const std::string& name);

Result<std::string> readAll(const ByteSource& source, std::size_t mostBytes = kMaxFileBytes);

// Makes the folders on the way. A reader never sees half of the file.
Result<void> writeFile(const std::filesystem::path& path, std::string_view content);

// Where downloads are kept between runs.
std::filesystem::path cacheFolder();

// A folder that only we can read, and that goes with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  // Where the folder could not be made, nothing can be written there.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ergoguard
