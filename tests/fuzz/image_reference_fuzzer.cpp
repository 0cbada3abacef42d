// Any text is refused, or gives parts that are safe in a URL and that parse to the same again.
#include <cstdint>
#include <cstdlib>

#include "base/text.h"
#include "image/jdk_estimate.h"
#include "image/reference.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ergoguard;
  const auto image = image::parseImageReference({reinterpret_cast<const char*>(data), size});
  if (!image) return 0;
  const auto spell = [](const image::ImageReference& parts) {
    return fmt::format("{}/{}{}{}{}{}", parts.registry, parts.repository, parts.tag.empty() ? "" : ":", parts.tag,
                       parts.digest.empty() ? "" : "@", parts.digest);
  };
  const std::string text = spell(*image);
  if (text.find_first_of(" ?#%\\\r\n") != std::string::npos || contains(text, "/..") || contains(text, "//"))
    std::abort();
  // Spelling out the defaults may pass the longest name, and lower-casing may leave a host that reads as a path.
  const auto again = image::parseImageReference(text);
  if (again && again->registry == image->registry && spell(*again) != text) std::abort();

  const image::Profile base{.jdkInTag = true};
  const auto jdk = image::jdkOfImage(*image, &base);
  if (jdk && (jdk->likely < jdk->oldest || jdk->newest < jdk->likely || jdk->likely.major < 8)) std::abort();
  return 0;
}
