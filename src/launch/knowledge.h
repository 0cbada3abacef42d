#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace ergoguard::launch {

// How sure it is that the options in sight are all that decides a matter, the unread sources aside.
struct Knowledge {
  // Each is less sure than the one before.
  enum class State : std::uint8_t {
    Proved,
    Unseen,      // Part of the way to java is out of sight, with no sign that anything happens there.
    Hinted,      // There is a sign, though none that could overturn the prediction.
    Doubted,     // There is a sign that it may be decided out of sight.
    OutOfReach,  // It is.
  };

  State state = State::Proved;
  std::string why;  // From Hinted on: a lower-case clause, fit for a message, that holds no env value.

  // The least sure state stays, with its first reason.
  void lowerTo(State lower, std::string reason = {}) {
    if (lower > state) *this = {lower, std::move(reason)};
  }

  bool hasSign() const { return state >= State::Hinted; }
};

}  // namespace ergoguard::launch
