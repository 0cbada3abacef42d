#include "webhook/serve.h"

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <thread>

#include <malloc.h>
#include <sys/prctl.h>

namespace ergoguard::webhook {
namespace {

// glibc keeps up to eight arenas for each of the node's cores, whatever the container's limit, and once it has seen a
// large block freed it keeps such blocks too. Either would let a few large reviews stay resident for good.
void boundAllocator() {
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet.
  mallopt(M_ARENA_MAX, 4);
  mallopt(M_MMAP_THRESHOLD, 128 * kKi);
  mallopt(M_TRIM_THRESHOLD, kMi);
  // NOLINTEND(concurrency-mt-unsafe)
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // With huge pages, each thread's stack could take 2Mi.
}

// Ends the process unless it is destroyed within `time`. Nothing else breaks off a blocked write or a DNS query.
std::jthread exitAfter(std::chrono::seconds time) {
  return std::jthread([time](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    if (!std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); })) std::_Exit(0);
  });
}

// Blocks them, here and in the threads that start later, so that they arrive only where they are awaited.
sigset_t blockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// The signal's number, or -1 after `time`.
int awaitSignal(const sigset_t& signals, std::chrono::milliseconds time) {
  const timespec timeout{time.count() / 1000, time.count() % 1000 * 1'000'000};
  return sigtimedwait(&signals, nullptr, &timeout);
}

}  // namespace

Result<void> serve(const ServeOptions& options, std::ostream& log) {
  boundAllocator();
  sigset_t signals = blockSignals();
  return Server::start(options.server, log).map([&](std::unique_ptr<Server> server) {
    while (true) {
      const int number = awaitSignal(signals, options.reloadInterval);
      if (number == SIGTERM || number == SIGINT) break;
      server->reload();
    }
    server->windDown();
    sigdelset(&signals, SIGHUP);
    awaitSignal(signals, options.shutdownDelay);
    const std::jthread forReviews = exitAfter(std::chrono::seconds(12));
    server->drain();
    const std::jthread forTheRest = exitAfter(std::chrono::seconds(2));
    server.reset();
  });
}

}  // namespace ergoguard::webhook
