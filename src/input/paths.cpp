#include "input/paths.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"

namespace ergoguard::input {
namespace {

namespace fs = std::filesystem;

bool mayHoldManifests(const fs::path& file) {
  const std::string extension = lowercase(file.extension().native());
  const bool isMacMetadata = file.filename().native().starts_with("._");
  return (extension == ".yaml" || extension == ".yml" || extension == ".json") && !isMacMetadata;
}

void collectFolder(const fs::path& folder, std::vector<Result<InputFile>>& files) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
    entries.push_back(*entry);
  }
  if (error) files.emplace_back(fail(Error{.cause = error.message(), .file = folder}));
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const fs::path name = entry.path().filename();
    if (entry.is_regular_file(error) && mayHoldManifests(name)) {
      files.emplace_back(InputFile{entry.path().lexically_normal(), false});
    } else if (entry.is_directory(error) && !entry.is_symlink(error) && name != ".git" && name != "node_modules") {
      collectFolder(entry.path(), files);
    }
  }
}

}  // namespace

std::vector<Result<InputFile>> expandPaths(const std::vector<std::string>& paths) {
  std::vector<Result<InputFile>> files;
  std::error_code ignored;  // Reading the file says what is wrong with it.
  for (const std::string& path : paths) {
    if (path != kStandardInput && fs::is_directory(path, ignored)) {
      collectFolder(path, files);
    } else {
      files.emplace_back(InputFile{path});
    }
  }
  std::set<fs::path> seen;
  std::erase_if(files, [&](const Result<InputFile>& file) {
    if (!file) return false;
    const fs::path real = fs::canonical(file->path, ignored);
    return !seen.insert(real.empty() ? fs::path(file->path) : real).second;
  });
  return files;
}

}  // namespace ergoguard::input
