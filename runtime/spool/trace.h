#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"
#include "support/units.h"

namespace paretest {

/// The counters of one module that moved, as the recorder packed them: pairs of ByteWriter
/// numbers, the step from the previous counter's index (from 0 at first) and the count.
struct PackedCounts {
  std::uint32_t module = 0;  ///< Indexes Trace::modules.
  std::string bytes;
};

/// The files and programs that a process used. Paths are absolute, may hold ".." and links, and are
/// sorted within a list. Once a stretch has written a path, its later uses of it are left out: so a
/// path that is in `writes` and in another list was an input first.
struct Accesses {
  std::vector<std::string> reads;    ///< Opened for their content.
  std::vector<std::string> listed;   ///< Folders whose names were listed.
  std::vector<std::string> probed;   ///< Found by stat, access and the like, or refused.
  std::vector<std::string> missing;  ///< Sought and not found.
  std::vector<std::string> writes;   ///< Created or truncated, folders too.
  /// Working folder, program, then arguments. The program is absolute unless PATH did not have it.
  /// system and popen run "/bin/sh", "-c", text.
  std::vector<std::vector<std::string>> commands;
};

/// What a process did during one stretch of its life. The work of initialising function-local
/// statics is kept apart, and not repeated in the rest.
struct Activity : Accesses {
  std::vector<PackedCounts> counts;  ///< A module may occur several times.
  std::vector<PackedCounts> static_counts;
  Accesses static_accesses;
  std::string unknown;  ///< Why the above may be incomplete. Empty when it is complete.
};

/// GoogleTest's own verdict. It calls the cases "skipped" when their suite's or environment's
/// set-up fails: see SuiteTrace::failure and Trace::failure.
enum class CaseEnd { passed, failed, skipped, unfinished };

/// One execution of a GoogleTest case.
struct CaseTrace {
  std::string name;  ///< "Suite.Case".
  CaseEnd end = CaseEnd::unfinished;
  std::string message;         ///< The first failure or the reason for a skip, capped.
  std::string location;        ///< "file:line" of the first failure.
  Microseconds wall_us = 0;    ///< With its reporting and recording. 0 if it is unfinished.
  Microseconds cpu_us = 0;     ///< Of all threads, and of the children that were waited for.
  Microseconds queued_us = 0;  ///< The part of `wall_us` spent waiting for a processor.
  Activity activity;
  std::size_t suite = 0;  ///< Indexes Trace::suites, which has an item for each repetition.
};

/// SetUpTestSuite and TearDownTestSuite of one suite.
struct SuiteTrace {
  std::string name;
  Microseconds wall_us = 0;
  Microseconds queued_us = 0;
  std::string failure;  ///< Empty unless one of them failed.
  Activity activity;
};

struct LoadedModule {
  fs::path path;  ///< Absolute, with links resolved.
  bool instrumented = false;
  std::int64_t modified_ns = 0;  ///< Of an instrumented file when it was loaded.
};

/// All that one test process recorded.
struct Trace {
  std::uint64_t launch_tag = 0;  ///< Which CTest test started it.
  Microseconds started_us = 0;   ///< Since 1970.
  Microseconds wall_us = 0;      ///< Until its last record.
  Microseconds cpu_us = 0;
  Microseconds queued_us = 0;
  bool finished = false;               ///< GoogleTest reached the end of the program.
  bool statics_booked = false;         ///< Function-local statics were counted apart.
  std::vector<LoadedModule> modules;   ///< The executable first.
  std::vector<std::string> inventory;  ///< The cases that the user's own filter selects.
  /// Before the first suite and after the last: initialisers, main, environments, destructors.
  /// Processes that did the same share one object, whose counts may be those of any of them.
  /// Whatever makes the whole process's recording incomplete is in the `unknown` of one of these.
  std::vector<std::shared_ptr<const Activity>> startup;
  std::string failure;  ///< A failure outside any suite, such as an environment's.
  std::vector<SuiteTrace> suites;
  std::vector<CaseTrace> cases;
};

/// Reads the spool files of a run folder, oldest first. Of a damaged file, it keeps the whole
/// records. The counters that a killed process left behind go to its unfinished case. A process
/// that never began its tests gives no trace.
[[nodiscard]] std::vector<Trace> read_traces(const fs::path& run_folder);

}  // namespace paretest
