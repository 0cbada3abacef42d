#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <tl/expected.hpp>

namespace ergoguard::http {

// Why a request is turned away. `Json` and `Review` are for handlers to give.
struct Refusal {
  enum class Reason { Tls, Http, Timeout, Path, Method, Length, Encoding, TooLarge, Busy, Json, Review };

  Reason reason;
  std::string cause;
};

template <typename... Args>
tl::unexpected<Refusal> refused(Refusal::Reason reason, fmt::format_string<Args...> cause, Args&&... args) {
  return tl::unexpected(Refusal{reason, fmt::format(cause, std::forward<Args>(args)...)});
}

inline tl::unexpected<Refusal> clientLeft() {
  return refused(Refusal::Reason::Timeout, "the client left before the answer");
}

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
