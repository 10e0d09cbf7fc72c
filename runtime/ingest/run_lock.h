#pragma once

// A process id says nothing on another host or in another container, so a run that is under way
// also holds a lock: on one byte of <build>/paretest/runs.lock, which its folder's name picks.

#include <sys/types.h>

#include "support/files.h"

namespace paretest {

class RunLock {
 public:
  /// Takes the lock of a run folder, which need not exist yet, if it is free. Never waits.
  explicit RunLock(const fs::path& run_folder);
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock();

  [[nodiscard]] bool is_held_by_another() const { return held_by_another_; }

  /// Leaves a sleeping process behind that holds the lock until `process` ends.
  /// Requires that this process has only one thread.
  void hold_for(pid_t process) const;

 private:
  int descriptor_;
  bool held_by_another_ = false;
};

}  // namespace paretest
