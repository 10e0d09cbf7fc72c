// What the listener tells the recorder, and asks of it. No call changes errno, allocates from the
// program's heap or leaves a descriptor open. All but report_message come from GoogleTest's thread.

#pragma once

#include "spool_format.h"

namespace paretest {
namespace recorder {

/// Whether ctest started this process with a run folder. Make no other call if it did not.
bool wanted();

/// Makes this the process whose cases are recorded. If that is refused, the calls below do nothing.
void start_program();
void add_to_inventory(const char* suite, const char* name);
void end_inventory();
/// Whether only the inventory was asked for.
bool only_lists();

bool has_plan();
bool is_dropped(const char* suite, const char* name);
/// Sorts the ascending `indexes` of a suite's cases into the plan's order. Those that it does not
/// name come first. `name_at` gives the name of the case at a position of `indexes`.
void sort_by_plan(const char* suite, int* indexes, size_t count,
                  const char* (*name_at)(const void* context, int position), const void* context);

void start_suite(const char* suite);
void start_case(const char* suite, const char* name);
/// Only the first failure and the first skip of a stretch are kept. `file` may be null.
void report_message(bool is_failure, const char* text, const char* file, int line);
void end_case(spool_format::Verdict verdict);
void end_suite();
void end_program();

/// Call from the initialiser of a function-local static, after start_suite. It notes whether the
/// recorder saw that initialiser begin, and so whether it sees the program's own.
bool probe_statics();

}  // namespace recorder
}  // namespace paretest
