#include "base/files.h"

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <unistd.h>

#include "base/process.h"

namespace ergoguard {
namespace {

Error tooLarge(const std::string& name) {
  return {.cause = fmt::format("larger than the limit of {}", formatBytes(kMaxFileBytes)), .file = name};
}

Error lastSystemError(const std::string& name) {
  return {.cause = std::generic_category().message(errno), .file = name};
}

}  // namespace

Result<std::string> readFile(const std::string& path) {
  std::error_code noSize;
  if (std::filesystem::file_size(path, noSize) > kMaxFileBytes && !noSize) return fail(tooLarge(path));
  std::ifstream file(path, std::ios::binary);
  if (!file) return fail(lastSystemError(path));
  return readStream(file, path);
}

Result<std::string> readStream(std::istream& stream, const std::string& name) {
  std::string bytes;
  std::array<char, 16 * kKi> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), stream.gcount());
    if (bytes.size() > kMaxFileBytes) return fail(tooLarge(name));
  }
  if (stream.bad()) return fail(lastSystemError(name));
  return bytes;
}

Result<std::string> readAll(const ByteSource& source, std::size_t mostBytes) {
  std::string bytes;
  std::array<char, 64 * kKi> block;
  while (bytes.size() <= mostBytes) {
    const std::ptrdiff_t count = source(block);
    if (count < 0) return fail("it broke off");
    if (count == 0) return bytes;
    bytes.append(block.data(), count);
  }
  return fail("larger than the limit of {}", formatBytes(static_cast<std::int64_t>(mostBytes)));
}

Result<void> writeFile(const std::filesystem::path& path, std::string_view content) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  const std::string partial = fmt::format("{}.{}.partial", path.native(), gettid());
  if (!(std::ofstream(partial, std::ios::binary) << content << std::flush) ||
      std::rename(partial.c_str(), path.c_str()) != 0)
    return fail(lastSystemError(path));
  return {};
}

std::filesystem::path cacheFolder() {
  const std::filesystem::path stated = environmentValue("XDG_CACHE_HOME");
  return (stated.empty() ? std::filesystem::path(environmentValue("HOME") + "/.cache") : stated) / "ergoguard";
}

ScratchFolder::ScratchFolder() {
  std::error_code error;
  std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path(error), error) / "ergoguard-XXXXXX";
  path_ = mkdtemp(name.data()) != nullptr ? name : "/dev/null/no-temporary-folder";
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace ergoguard
