// Chooses the lane in which each thread counts, by setting its GS base.
//
// Threads that share counters lose counts and fight over cache lines, and atomic increments cost
// ten times as much. So each thread borrows a lane while it lives. A thread that is initialising a
// function-local static moves to the lane kept for that: which case happens to come first is an
// accident, and the work must not be booked to it alone.

#pragma once

#include <pthread.h>

#include "counters.h"

namespace paretest {
namespace recorder {
namespace {

using spool_format::main_lane;
using spool_format::statics_lane;

/// Carries a new thread's routine to it. It is a global so that leak checkers see the argument.
struct ThreadStart {
  uint32_t taken;
  void* (*routine)(void*);
  void* argument;
};

struct Lanes {
  uint32_t closed;  ///< A library outgrew the stride, so only the main lane is left.
  uint32_t opened;  ///< One bit for each lane that this process may count in.
  uint32_t users[spool_format::max_lanes];
  uint32_t has_exit_key;
  pthread_key_t exit_key;
  ThreadStart starts[128];
} lanes;

struct ThreadLanes {
  uint32_t home;
  uint32_t current;
  uint32_t static_depth;
};
__thread ThreadLanes own_lanes;

inline bool set_gs_base(uint64_t base) {
  constexpr long arch_set_gs = 0x1001;
  return call_kernel(SYS_arch_prctl, arch_set_gs, static_cast<long>(base)) == 0;
}

inline bool may_count_in(uint32_t lane) {
  if (lane >= lane_count() || load(lanes.closed) != 0) return false;
  if ((load(lanes.opened) >> lane & 1) != 0) return true;
  if (!open_lane(lane)) return false;
  __atomic_fetch_or(&lanes.opened, 1U << lane, __ATOMIC_SEQ_CST);
  return true;
}

/// Moves this thread to `lane`, or to the main lane if that one cannot be had.
inline void move_to_lane(uint32_t lane) {
  __atomic_fetch_add(&lanes.users[lane], 1, __ATOMIC_SEQ_CST);
  if (lane == main_lane || !may_count_in(lane) || !set_gs_base(lane * header->stride)) {
    set_gs_base(0);
    __atomic_fetch_sub(&lanes.users[lane], 1, __ATOMIC_SEQ_CST);
    lane = main_lane;
  }
  if (own_lanes.current != main_lane) {
    __atomic_fetch_sub(&lanes.users[own_lanes.current], 1, __ATOMIC_SEQ_CST);
  }
  own_lanes.current = lane;
}

inline bool is_in_static() {
  return own_lanes.static_depth > 0;
}

/// Registering the cases touches counters all over the executable, and a page fault for each of its
/// pages can cost more than all the rest of recording. One huge page is ten times cheaper, but the
/// main lane begins too close to other data to lie in one. So the start-up counts in the lane of
/// the statics, which it does not otherwise use.
inline void begin_startup(Range executable_counters) {
  constexpr uintptr_t huge_page_bytes = 2 << 20;
  const size_t size = executable_counters.size();
  if (size < huge_page_bytes / 8 || size > 2 * huge_page_bytes) return;
  move_to_lane(statics_lane);
  const uintptr_t lane = executable_counters.begin + header->stride;
  const uintptr_t aligned = lane & ~(huge_page_bytes - 1);
  const uintptr_t begin = aligned < executable_counters.begin ? lane : aligned;
  const uintptr_t end = (lane + size + huge_page_bytes - 1) & ~(huge_page_bytes - 1);
  if (own_lanes.current != statics_lane) return;
  call_kernel(SYS_madvise, static_cast<long>(begin), static_cast<long>(end - begin), MADV_HUGEPAGE);
}

/// Does what share_counters does, with this thread back in its own lane.
inline bool end_startup(Buffer& out) {
  const bool belongs_in_statics = is_in_static() && counters.storage != Storage::own_memory;
  if (!belongs_in_statics && own_lanes.current != own_lanes.home) move_to_lane(own_lanes.home);
  return share_counters(out);
}

inline void end_startup_now() {
  if (load(counters.sharing_begun) != 0) return;
  Scratch out;
  end_startup(out);
  flush(out);
}

/// Statics of the start-up need no lane: every case depends on the start-up anyway.
inline void enter_static() {
  if (own_lanes.static_depth++ > 0 || counters.storage == Storage::own_memory) return;
  move_to_lane(statics_lane);
  if (own_lanes.current == statics_lane) return;
  Scratch out;
  add_statics_booked(out, false);
  flush(out);
}

inline void leave_static() {
  if (own_lanes.static_depth == 0) return;
  if (--own_lanes.static_depth > 0) return;
  if (own_lanes.current != own_lanes.home && counters.storage != Storage::own_memory) {
    move_to_lane(own_lanes.home);
  }
}

/// For an initialiser that was left by longjmp, or that runs the tests itself. Returns whether
/// there was one.
inline bool abandon_statics() {
  if (!is_in_static()) return false;
  own_lanes.static_depth = 1;
  leave_static();
  return true;
}

/// Sends this thread and all later ones to the main lane. Returns whether no other is elsewhere.
inline bool close_lanes() {
  __atomic_store_n(&lanes.closed, 1, __ATOMIC_SEQ_CST);
  own_lanes.home = main_lane;
  move_to_lane(main_lane);
  for (uint32_t lane = statics_lane; lane < spool_format::max_lanes; ++lane) {
    if (load(lanes.users[lane]) != 0) return false;
  }
  return true;
}

inline void return_lane(void*) {
  own_lanes.home = main_lane;
  move_to_lane(main_lane);
}

/// The lowest of the least used, so that few lanes are ever opened and scanned.
inline uint32_t claim_lane() {
  for (uint32_t crowd = 0; lane_count() > statics_lane + 1; ++crowd) {
    for (uint32_t lane = statics_lane + 1; lane < lane_count(); ++lane) {
      uint32_t users = load(lanes.users[lane]);
      if (users <= crowd &&
          __atomic_compare_exchange_n(&lanes.users[lane], &users, users + 1, false,
                                      __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        return lane;
      }
    }
  }
  return main_lane;
}

inline void* run_thread(void* ticket) {
  ThreadStart& start = *static_cast<ThreadStart*>(ticket);
  void* (*routine)(void*) = start.routine;
  void* argument = start.argument;
  start.argument = nullptr;
  __atomic_store_n(&start.taken, 0, __ATOMIC_RELEASE);

  const uint32_t claimed = claim_lane();
  move_to_lane(claimed);
  if (claimed != main_lane) __atomic_fetch_sub(&lanes.users[claimed], 1, __ATOMIC_SEQ_CST);
  own_lanes.home = own_lanes.current;
  if (lanes.has_exit_key != 0) pthread_setspecific(lanes.exit_key, &lanes);
  return routine(argument);
}

/// What to pass to run_thread in place of the thread's own routine, or null if too many threads
/// are starting at once.
inline ThreadStart* prepare_thread(void* (*routine)(void*), void* argument) {
  end_startup_now();
  for (ThreadStart& start : lanes.starts) {
    if (__atomic_exchange_n(&start.taken, 1, __ATOMIC_ACQUIRE) != 0) continue;
    start.routine = routine;
    start.argument = argument;
    return &start;
  }
  return nullptr;
}

inline void set_up_lanes() {
  lanes.has_exit_key = pthread_key_create(&lanes.exit_key, return_lane) == 0 ? 1 : 0;
  pthread_atfork(end_startup_now, nullptr, nullptr);
}

}  // namespace
}  // namespace recorder
}  // namespace paretest
