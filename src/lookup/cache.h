#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/units.h"
#include "http/client/client.h"
#include "lookup/answer.h"
#include "lookup/lookups.h"
#include "lookup/worker_pool.h"

namespace ergoguard::lookup {

struct Question {
  std::string key;
  std::string server;  // Each has threads of its own, so that one that hangs holds up no other.
  std::chrono::seconds freshFor{};
  // It may clear `lastGood` on finding it out of date, so that it does not stand in if the rest fails.
  std::function<Result<Answer>(std::optional<Answer>& lastGood, const http::Budget&)> fetch;
};

struct CacheLimits {
  std::size_t entries = 4096;
  std::size_t bytes = 16 * kMi;
  std::size_t threadsPerServer = 8;
  std::size_t waitingPerServer = 256;
  std::chrono::seconds failureMemory{10};
  std::chrono::seconds fetchTime{10};  // Or the timeout, if that is longer.
};

// Answers and failures by key; the least recently used go first. Thread-safe.
class Cache {
 public:
  Cache(std::chrono::milliseconds timeout, Clock clock, CacheLimits limits = {})
      : timeout_(timeout), clock_(std::move(clock)), limits_(limits) {}

  // One result for each question, within the timeout. What is not fresh is fetched, once for all who ask meanwhile.
  // Where that fails or is late, the last good answer stands in. A late fetch goes on, for those who ask next.
  std::vector<Result<Answer>> answer(const std::vector<Question>& questions);

 private:
  using Time = std::chrono::steady_clock::time_point;

  struct Entry {
    std::string key;
    std::optional<Answer> lastGood;
    std::string failure;
    Time expires = Time::min();
    std::optional<Time> fetchingSince;
    std::uint64_t fetchesDone = 0;
    std::size_t bytes = 0;
    std::list<Entry*>::iterator place;  // In `settled_`, unless it is being fetched.
  };

  std::shared_ptr<Entry> refresh(const Question& question);
  void fetch(Entry& entry, const Question& question, std::optional<Answer> lastGood, std::stop_token stop);
  void settle(Entry& entry);

  const std::chrono::milliseconds timeout_;
  const Clock clock_;
  const CacheLimits limits_;
  std::mutex mutex_;
  std::condition_variable fetched_;
  std::unordered_map<std::string, std::shared_ptr<Entry>> entries_;
  std::list<Entry*> settled_;  // The most recently used first.
  std::size_t settledBytes_ = 0;
  std::map<std::string, WorkerPool> pools_;  // Last, because their jobs use all of the above.
};

}  // namespace ergoguard::lookup
