#pragma once

#include <atomic>

#include "http/server/connection.h"
#include "http/server/service.h"

namespace ergoguard::http {

// Reads one request and answers it. Gives whether the connection can take another, or why the client was turned away.
tl::expected<bool, Refusal> exchange(const Service& service, Connection& connection, const std::atomic<bool>& closing);

}  // namespace ergoguard::http
