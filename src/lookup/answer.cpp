#include "lookup/answer.h"

namespace ergoguard::lookup {
namespace {

constexpr std::size_t kItemOverhead = 128;

std::size_t weigh(const kube::StringMap& map) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : map) bytes += kItemOverhead + key.size() + value.size();
  return bytes;
}

std::size_t weigh(const std::vector<std::string>& words) {
  std::size_t bytes = 0;
  for (const std::string& word : words) bytes += kItemOverhead + word.size();
  return bytes;
}

std::size_t weigh(const ImageAnswer& answer) {
  const image::ImageConfig& config = *answer.config;
  return weigh(config.entrypoint) + weigh(config.cmd) + weigh(config.env) + weigh(config.labels);
}

std::size_t weigh(const ConfigMapAnswer& answer) { return answer.data ? weigh(*answer.data) : 0; }

std::size_t weigh(const LimitRangesAnswer& answer) {
  return answer.ranges.size() * (kItemOverhead + sizeof(kube::LimitRange));
}

std::size_t weigh(const RevisionAnswer& answer) {
  return answer.revision ? answer.revision->limits->containers.size() * (kItemOverhead + sizeof(kube::Container)) : 0;
}

}  // namespace

std::size_t bytesOf(const Answer& answer) {
  return std::visit([](const auto& alternative) { return weigh(alternative); }, answer);
}

}  // namespace ergoguard::lookup
