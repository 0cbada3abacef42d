#include "lookup/cache.h"

#include <algorithm>

namespace ergoguard::lookup {
namespace {

// A fetch that has run for this many timeouts is taken to hang, and nobody waits for it any more.
constexpr int kTimeoutsOfPatience = 3;

}  // namespace

Cache::Ticket Cache::ask(const Question& question) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Entry> entry = refresh(question);
  const bool worthWaiting = entry->fetchingSince && clock_() - *entry->fetchingSince < kTimeoutsOfPatience * timeout_;
  const std::uint64_t fetchesNeeded = entry->fetchesDone + (worthWaiting ? 1 : 0);
  return {std::move(entry), fetchesNeeded};
}

bool Cache::await(std::span<const Ticket> tickets, Time deadline) {
  const auto areDone = [&] {
    return std::ranges::all_of(tickets, [](const Ticket& t) { return t.entry->fetchesDone >= t.fetchesNeeded; });
  };
  std::unique_lock lock(mutex_);
  return areDone() || (deadline > http::Clock::now() && fetched_.wait_until(lock, deadline, areDone));
}

Result<Answer> Cache::answer(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  const Entry& entry = *ticket.entry;
  if (entry.lastGood) return *entry.lastGood;
  return fail("{}", entry.fetchingSince ? "timed out" : entry.failure);
}

// The entry for a question, with a fetch under way unless it is fresh.
std::shared_ptr<Cache::Entry> Cache::refresh(const Question& question) {
  const auto found = places_.find(question.key);
  const bool known = found != places_.end();
  if (known) entries_.splice(entries_.begin(), entries_, found->second);
  std::shared_ptr<Entry> entry = known ? entries_.front() : std::make_shared<Entry>(Entry{.key = question.key});
  if (entry->fetchingSince || clock_() < entry->expires) return entry;

  WorkerPool& pool =
      pools_.try_emplace(question.server, limits_.threadsPerServer, limits_.waitingPerServer).first->second;
  const auto job = [this, fetched = entry.get(), question, lastGood = entry->lastGood](std::stop_token stop) {
    fetch(*fetched, question, lastGood, std::move(stop));
  };
  if (!pool.submit(job)) {
    entry->failure = "too many lookups are waiting";
    return entry;
  }
  entry->fetchingSince = clock_();
  if (!known) places_.emplace(entry->key, entries_.insert(entries_.begin(), entry));
  return entry;
}

void Cache::fetch(Entry& entry, const Question& question, std::optional<Answer> lastGood, std::stop_token stop) {
  const auto allowed = std::max<std::chrono::milliseconds>(timeout_, limits_.fetchTime);
  Result<Answer> result = fail("internal error");
  try {
    result = question.fetch(lastGood, {http::Clock::now() + allowed, std::move(stop), memory_});
  } catch (const std::exception&) {
    // A fault in one lookup must not end the webhook. Its text could quote a server, so it is not passed on.
  }
  std::chrono::seconds keptFor = result ? question.freshFor : limits_.failureMemory;
  if (result) lastGood = *result;
  const std::size_t ownBytes = sizeof(Entry) + entry.key.size();
  const std::size_t answerBytes = lastGood ? bytesOf(*lastGood) : 0;

  const std::lock_guard lock(mutex_);
  bytes_ -= std::exchange(entry.bytes, 0);
  // One that could never fit pushes out nothing.
  const bool mayFit = ownBytes + answerBytes <= limits_.bytes;
  const bool fits = makeRoom(ownBytes + (mayFit ? answerBytes : 0)) && mayFit;
  if (!fits && lastGood) {
    lastGood.reset();
    result = fail("the cache has no room for the answer");
    keptFor = mayFit ? std::chrono::seconds(1) : limits_.failureMemory;
  }
  entry.bytes = ownBytes + (fits ? answerBytes : 0);
  bytes_ += entry.bytes;
  entry.lastGood = std::move(lastGood);
  entry.failure = result ? "" : result.error().cause;
  entry.expires = clock_() + keptFor;
  entry.fetchingSince.reset();
  ++entry.fetchesDone;
  fetched_.notify_all();
}

// An entry that is in use stays: dropping it would free nothing, and take its bytes out of the count.
bool Cache::makeRoom(std::size_t bytes) {
  const auto isFull = [&] { return entries_.size() > limits_.entries || bytes_ + bytes > limits_.bytes; };
  for (auto place = entries_.end(); place != entries_.begin() && isFull();) {
    const std::shared_ptr<Entry>& entry = *--place;
    if (entry->fetchingSince || entry.use_count() > 1) continue;
    bytes_ -= entry->bytes;
    places_.erase(entry->key);
    place = entries_.erase(place);
  }
  return bytes_ + bytes <= limits_.bytes;
}

}  // namespace ergoguard::lookup
