#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "http/server/refusal.h"

namespace ergoguard::http {

inline constexpr std::string_view kEndOfHead = "\r\n\r\n";

// What the server heeds of a request's line and headers.
struct Head {
  std::string method;
  std::string path;  // Decoded, and without its query.
  std::size_t bodyBytes = 0;
  bool isLast = false;  // The client wants the connection closed after the response.
  bool awaitsContinue = false;
};

// `text` ends in kEndOfHead. Whatever could make two parsers disagree on where the request ends is refused.
tl::expected<Head, Refusal> parseHead(std::string_view text);

}  // namespace ergoguard::http
