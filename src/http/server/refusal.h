#pragma once

#include <array>
#include <string>
#include <string_view>

namespace ergoguard::http {

// Why a request gets no review in answer.
struct Refusal {
  enum class Reason { Tls, Http, Timeout, Path, Method, Length, Encoding, TooLarge, Busy, Json, Review };

  Reason reason;
  std::string cause;
};

struct RefusalKind {
  std::string_view label;
  int status;
};

// In the order of Refusal::Reason.
inline constexpr std::array<RefusalKind, 11> kRefusalKinds = {{
    {"tls", 0},
    {"http", 400},
    {"timeout", 408},
    {"path", 404},
    {"method", 405},
    {"length", 411},
    {"encoding", 415},
    {"too-large", 413},
    {"busy", 429},
    {"json", 400},
    {"review", 400},
}};

inline const RefusalKind& kindOf(const Refusal& refusal) {
  return kRefusalKinds.at(static_cast<std::size_t>(refusal.reason));
}

}  // namespace ergoguard::http
