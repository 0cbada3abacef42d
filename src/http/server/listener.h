#pragma once

#include <atomic>
#include <future>
#include <list>
#include <memory>
#include <thread>

#include "http/server/address.h"
#include "http/server/service.h"

namespace ergoguard::http {

class Http;

// Accepts connections for a service, and gives each a thread. When there are too many, the idle ones make room.
class Listener {
 public:
  static Result<std::unique_ptr<Listener>> start(const Address& address, Service service);

  // Stops accepting, lets idle clients go, and waits for the requests that have begun.
  ~Listener();

  // With the port that was bound.
  const Address& address() const { return address_; }

  // From now on each response closes its connection, which sends the client to another replica.
  void windDown() { closing_ = true; }

 private:
  Listener(std::unique_ptr<Http> http, Address address, std::size_t maxConnections);

  void acceptAll();
  void makeRoom();

  std::unique_ptr<Http> http_;
  Address address_;
  std::size_t maxConnections_;
  int letIdleGo_;  // An eventfd, readable while idle connections should close.
  std::atomic<bool> closing_ = false;
  std::atomic<bool> stopping_ = false;
  std::list<std::future<void>> conversations_;
  std::thread acceptor_;
};

}  // namespace ergoguard::http
