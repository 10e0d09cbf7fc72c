#include "ingest/run_lock.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "support/digest.h"

namespace paretest {

RunLock::RunLock(const fs::path& run_folder)
    : descriptor_(open((run_folder.parent_path().native() + ".lock").c_str(),
                       O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  const auto byte = static_cast<off_t>(digest_of(run_folder.filename().native()) % (1U << 30));
  // This kind of lock passes to a child.
  const struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  held_by_another_ = fcntl(descriptor_, F_OFD_SETLK, &range) != 0 && errno == EAGAIN;
}

RunLock::~RunLock() {
  close(descriptor_);
}

void RunLock::hold_for(pid_t process) const {
  const auto watched = static_cast<int>(syscall(SYS_pidfd_open, process, 0));
  if (watched < 0) return;
  if (fork() == 0) {
    // ctest waits until a hook's output is closed.
    dup2(descriptor_, 0);
    dup2(watched, 1);
    closefrom(2);
    pollfd ending{.fd = 1, .events = POLLIN};
    TEMP_FAILURE_RETRY(poll(&ending, 1, -1));
    _exit(0);
  }
  close(watched);
}

}  // namespace paretest
