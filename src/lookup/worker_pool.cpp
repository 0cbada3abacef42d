#include "lookup/worker_pool.h"

namespace ergoguard::lookup {

bool WorkerPool::submit(Job job) {
  const std::lock_guard lock(mutex_);
  const std::size_t jobs = running_ + waiting_.size();
  if (jobs >= maxThreads_ + maxWaiting_) return false;
  if (jobs >= threads_.size() && threads_.size() < maxThreads_) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
  waiting_.push_back(std::move(job));
  submitted_.notify_one();
  return true;
}

void WorkerPool::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    const Job job = std::move(waiting_.front());
    waiting_.pop_front();
    ++running_;
    lock.unlock();
    job(stop);
    lock.lock();
    --running_;
  }
}

}  // namespace ergoguard::lookup
