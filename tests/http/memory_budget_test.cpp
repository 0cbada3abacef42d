#include "http/memory_budget.h"

#include <atomic>
#include <random>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace ergoguard::http::test {
namespace {

bool atOnce() { return true; }
bool never() { return false; }

TEST(MemoryPool, LendsOnlyWhatIsTakenAndOnlyToOneThatCouldFinish) {
  MemoryPool pool(10 * kMi);
  Loan first(pool);
  Loan second(pool);
  Loan third(pool);
  EXPECT_TRUE(first.growTo(kMi, 8 * kMi, atOnce));
  EXPECT_TRUE(second.growTo(2 * kMi, 8 * kMi, atOnce));
  EXPECT_FALSE(third.growTo(kMi, 8 * kMi, atOnce));
  EXPECT_TRUE(second.growTo(8 * kMi, 8 * kMi, atOnce));
  second.shrinkTo(0);
  EXPECT_TRUE(third.growTo(kMi, 8 * kMi, atOnce));
}

TEST(MemoryPool, ASmallRequestPassesALargeOneThatWaits) {
  MemoryPool pool(10 * kMi);
  Loan holder(pool);
  ASSERT_TRUE(holder.growTo(kMi, kMi, atOnce));
  Loan oversized(pool);
  EXPECT_TRUE(oversized.growTo(20 * kMi, 20 * kMi, [&] {
    EXPECT_TRUE(Loan(pool).growTo(100 * kKi, 100 * kKi, atOnce));
    holder.shrinkTo(0);
    return false;
  }));
}

TEST(MemoryPool, BorrowersThatGrowInStepsAllFinishWithinItsSize) {
  constexpr std::size_t kStep = 32 * kKi;
  MemoryPool pool(16 * kStep);
  std::atomic<std::size_t> held = 0;
  std::vector<std::jthread> borrowers(8);
  for (unsigned seed = 0; seed < borrowers.size(); ++seed) {
    borrowers[seed] = std::jthread([&, seed] {
      std::mt19937 random(seed);
      for (int round = 0; round < 20; ++round) {
        const std::size_t most = (1 + random() % 16) * kStep;
        Loan loan(pool);
        for (std::size_t bytes = kStep; bytes <= most; bytes += kStep) {
          EXPECT_TRUE(loan.growTo(bytes, most, never));
          EXPECT_LE(held += kStep, pool.capacity());
          if (bytes == kStep) std::this_thread::yield();
        }
        held -= most;
      }
    });
  }
}

}  // namespace
}  // namespace ergoguard::http::test
