#include "cli/progress.h"

#include "base/characters.h"
#include "base/text.h"
#include "base/units.h"

namespace ergoguard::cli {

void showProgress(const Console& console, std::string_view text) {
  if (console.progress) console.err << "\r\033[K" << text << std::flush;
}

inspect::Progress progressBar(const Console& console, const std::string& image) {
  return [&console, name = printable(baseName(image), 30), shown = std::int64_t{-1}](std::int64_t read,
                                                                                     std::int64_t total) mutable {
    constexpr std::int64_t kWidth = 24;
    if (std::exchange(shown, read / kMi) == read / kMi) return;
    const std::string bar = total > 0 ? fmt::format(" of {}Mi [{:{}}]", total / kMi,
                                                    std::string(std::min(kWidth * read / total, kWidth), '#'), kWidth)
                                      : "Mi";
    showProgress(console, fmt::format("reading {}: {}{}", name, shown, bar));
  };
}

}  // namespace ergoguard::cli
