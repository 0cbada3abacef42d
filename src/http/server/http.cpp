#include "http/server/http.h"

#include "base/text.h"

namespace ergoguard::http {
namespace {

using Reason = Refusal::Reason;

struct Exchange {
  Connection& connection;
  std::optional<Refusal> refusal;
};

// cpp-httplib's handlers are not told of their connection, but they run on its thread.
thread_local Exchange* currentExchange = nullptr;

template <typename... Args>
tl::unexpected<Refusal> refused(Reason reason, fmt::format_string<Args...> cause, Args&&... args) {
  return tl::unexpected(Refusal{reason, fmt::format(cause, std::forward<Args>(args)...)});
}

void sendRefusal(httplib::Response& response, Refusal refusal) {
  response.status = kindOf(refusal).status;
  response.set_content(refusal.cause + "\n", Reply().contentType);
  currentExchange->refusal = std::move(refusal);
}

}  // namespace

Http::Http(Service service) : service_(std::move(service)), largeBodies_(service_.limits.largeBodiesBytes) {
  // The default, SO_REUSEPORT, lets a second server take half of the reviews in silence.
  set_socket_options([](int socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  set_tcp_nodelay(true);  // Accepted sockets inherit it.
  set_keep_alive_timeout(std::chrono::floor<std::chrono::seconds>(service_.limits.idle).count());
  set_keep_alive_max_count(std::numeric_limits<int>::max());
  set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
    if (auto reply = answer(request, currentExchange->connection)) {
      response.status = reply->status;
      response.set_content(std::move(reply->body), reply->contentType);
    } else {
      if (reply.error().reason == Reason::Method) response.set_header("Allow", service_.method);
      sendRefusal(response, std::move(reply.error()));
    }
    return HandlerResponse::Handled;
  });
  set_error_handler([this](const httplib::Request& /*request*/, httplib::Response& response) {
    if (!response.body.empty() || response.status >= 500) return;
    sendRefusal(response, whyUnreadable(currentExchange->connection, "the request is not valid HTTP/1.1"));
  });
}

void Http::converse(Connection& connection, const std::atomic<bool>& closing, int interrupt) {
  if (!greet(connection, interrupt)) return;
  Clock::duration patience = service_.limits.step;
  while (connection.awaitClient(patience, interrupt) && exchange(connection, closing)) patience = service_.limits.idle;
}

bool Http::greet(Connection& connection, int interrupt) const {
  if (!service_.tls) return true;
  if (!connection.awaitClient(service_.limits.step, interrupt) || connection.hungUp()) return false;
  const std::string peer = connection.peer();
  connection.allow(service_.limits.step);
  const Result<void> shaken = connection.handshake(*service_.tls()->context);
  if (shaken) return true;
  service_.onRefusal({Reason::Tls, shaken.error().cause}, peer);
  connection.linger();
  return false;
}

// Whether the connection can take another request.
bool Http::exchange(Connection& connection, bool last) {
  Exchange exchange{connection};
  currentExchange = &exchange;
  connection.allow(service_.limits.step, service_.limits.headBytes);
  bool closed = false;
  const bool answered = process_request(connection, "", 0, "", 0, last, closed, [](httplib::Request& request) {
    request.body_consumed_ = true;  // answer() reads it, or the connection ends.
    request.ranges.clear();
  });
  currentExchange = nullptr;
  if (!exchange.refusal && (connection.timedOut() || connection.headTooLarge())) {
    exchange.refusal = whyUnreadable(connection, "");
  }
  if (!exchange.refusal) return answered && !closed && !last;
  service_.onRefusal(*exchange.refusal, connection.peer());
  connection.linger();
  return false;
}

tl::expected<Reply, Refusal> Http::answer(const httplib::Request& request, Connection& connection) {
  const auto handler = service_.handlers.find(request.path);
  if (handler == service_.handlers.end())
    return refused(Reason::Path, "nothing is served at {}", inQuotes(request.path));
  if (request.method != service_.method && !(request.method == "HEAD" && service_.method == "GET")) {
    return refused(Reason::Method, "expected {}, found {}", service_.method, inQuotes(request.method));
  }
  const auto size = bodySize(request);
  if (!size) return tl::unexpected(size.error());

  std::optional<ByteBudget::Loan> loan;
  if (*size > service_.limits.smallBodyBytes) {
    if (!loan.emplace(largeBodies_.borrow(*size, connection.deadline()))) {
      return refused(Reason::Busy, "too many large bodies at once; try again");
    }
  }
  std::string body(*size, '\0');
  if (!connection.readBody(body)) {
    return tl::unexpected(whyUnreadable(connection, "the body is shorter than its Content-Length"));
  }
  auto reply = handler->second(body);
  connection.allow(service_.limits.step);
  return reply;
}

// The API server neither chunks nor compresses, and either would hide a body's size until it is in memory.
tl::expected<std::size_t, Refusal> Http::bodySize(const httplib::Request& request) const {
  if (request.has_header("Transfer-Encoding")) {
    return refused(Reason::Length, "Transfer-Encoding is not supported; send a Content-Length");
  }
  if (request.get_header_value("Content-Encoding", "identity") != "identity") {
    return refused(Reason::Encoding, "Content-Encoding is not supported; send the body as it is");
  }
  const std::int64_t size = parseInteger(request.get_header_value("Content-Length", "0")).value_or(-1);
  if (size < 0) return refused(Reason::Http, "the Content-Length is not a size");
  if (std::cmp_greater(size, service_.limits.bodyBytes)) {
    return refused(Reason::TooLarge, "the body is larger than the limit of {}",
                   formatBytes(static_cast<std::int64_t>(service_.limits.bodyBytes)));
  }
  return size;
}

Refusal Http::whyUnreadable(const Connection& connection, std::string otherwise) const {
  const Limits& limits = service_.limits;
  if (connection.timedOut()) {
    return {Reason::Timeout, fmt::format("the client took longer than the limit of {} ms", limits.step.count())};
  }
  if (connection.headTooLarge()) {
    return {Reason::TooLarge, fmt::format("the headers are larger than the limit of {} bytes", limits.headBytes)};
  }
  return {Reason::Http, std::move(otherwise)};
}

}  // namespace ergoguard::http
