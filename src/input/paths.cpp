#include "input/paths.h"

#include <algorithm>
#include <set>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::input {
namespace {

namespace fs = std::filesystem;

bool mayHoldManifests(const fs::path& file) {
  const std::string extension = lowercase(file.extension().native());
  const bool isMacMetadata = file.filename().native().starts_with("._");
  return (isOneOf(extension, {".yaml", ".yml", ".json"}) && !isMacMetadata) || isKustomizationFile(file.native());
}

class Walker {
 public:
  Walker(const std::vector<std::string>& exclude, bool staysInside) : exclude_(exclude), staysInside_(staysInside) {}

  void add(const std::string& path) {
    root_ = path;
    if (path == kStandardInput || !fs::is_directory(path, ignored_)) {
      if (!isExcluded(path) && isNew(path)) listing.files.push_back({path});
      return;
    }
    // Links come last, so that a file goes by its own name where it has one in the folder.
    for (links_ = {{path, false}}; !links_.empty();) {
      for (const auto& [link, isHidden] : std::exchange(links_, {})) visit(link, isHidden);
    }
  }

  Listing listing;

 private:
  bool isNew(const fs::path& path) {
    const fs::path real = fs::canonical(path, ignored_);
    return seen_.insert(real.empty() ? path : real).second;
  }

  bool isExcluded(const fs::path& path) const {
    if (exclude_.empty()) return false;
    const std::string inner = path.lexically_relative(root_);
    const std::vector<std::string> spellings = {
        inner, "/" + inner, inner + "/", "/" + inner + "/", "./" + inner, path.lexically_normal(), path.filename()};
    return std::ranges::any_of(exclude_, [&](const std::string& pattern) {
      return std::ranges::any_of(spellings, [&](const std::string& one) { return globMatches(pattern, one); });
    });
  }

  void visit(const fs::path& path, bool isHidden) {
    const bool isFolder = fs::is_directory(path, ignored_);
    if (!isFolder && !(mayHoldManifests(path) && fs::is_regular_file(path, ignored_))) return;
    const bool strays = staysInside_ && !isWithin(fs::canonical(path, ignored_), fs::canonical(root_, ignored_));
    if (strays || (path.filename() == "node_modules" && path != root_))
      return listing.skipped.push_back(path.lexically_normal());
    if (!isNew(path)) return;
    isFolder ? walk(path, isHidden) : listing.files.push_back({path.lexically_normal(), false, isHidden});
  }

  void walk(const fs::path& folder, bool isHidden) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error))
      entries.push_back(*entry);
    if (error) listing.errors.push_back({.cause = error.message(), .file = folder});
    std::sort(entries.begin(), entries.end());
    const bool isChart = fs::exists(folder / "Chart.yaml", ignored_);
    if (isChart && !isExcluded(folder / "Chart.yaml"))
      listing.charts.push_back((folder / "Chart.yaml").lexically_normal());
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      if (name == ".git" || (isChart && isOneOf(name, {"templates", "charts"})) || isExcluded(entry.path())) continue;
      const bool hides = isHidden || name.starts_with('.');
      entry.is_symlink(ignored_) ? void(links_.emplace_back(entry.path(), hides)) : visit(entry.path(), hides);
    }
  }

  const std::vector<std::string>& exclude_;
  bool staysInside_;
  fs::path root_;
  std::vector<std::pair<fs::path, bool>> links_;
  std::set<fs::path> seen_;
  std::error_code ignored_;  // Reading the file says what is wrong with it.
};

}  // namespace

Listing listPaths(const std::vector<std::string>& paths, const std::vector<std::string>& exclude, bool staysInside) {
  Walker walker(exclude, staysInside);
  for (const std::string& path : paths) walker.add(path);
  return std::move(walker.listing);
}

bool isKustomizationFile(std::string_view path) {
  return isOneOf(baseName(path), {"kustomization.yaml", "kustomization.yml", "Kustomization"});
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  return !path.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace ergoguard::input
