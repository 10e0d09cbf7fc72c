// The recorder: turns the listener's events into a log in the run folder, with the counters and
// inputs of each stretch between two events. docs/recording.md explains the whole.
//
// It is one translation unit, made of this file and the headers beside it. It needs only the C
// library, and has no constructors: it starts from .preinit_array, before those of any module.

#include "recorder.h"

#include <stdlib.h>

#include "plan_reader.h"
#include "spool_writer.h"

#ifdef PARETEST_HAS_COUNTERS
#include "modules.h"
#endif

extern "C" int __cxa_atexit(void (*handler)(void*), void* argument, void* module);  // NOLINT

namespace paretest {
namespace recorder {
namespace {

constexpr char run_folder_variable[] = "PARETEST_RUN_DIR=";
constexpr char parent_variable[] = "PARETEST_PARENT=";
constexpr size_t max_message_bytes = 2000;

struct Process {
  bool recording;
  bool only_lists;
  uint32_t first_pid;
  uint64_t launch_tag;
  uint64_t origin_us;  ///< On the monotonic clock.
  uint64_t queued_us;
  int64_t idle_us;  ///< Wall time less CPU time, when `queued_us` was last read.
  bool in_suite;
  bool suite_had_case;
  uint32_t at_boundary;     ///< Held while `records` is in use, and for good after the exit.
  uint32_t has_message[2];  ///< A skip's and a failure's, in this stretch.
  Buffer records;
  Buffer inventory;
  Buffer parent_entry;  ///< This process's entry in its own environment.
} process;

#ifdef PARETEST_HAS_COUNTERS

/// Adds the records of the stretch that is ending.
void drain(Buffer& out) {
  adopt_new_modules(false);
  if (abandon_statics()) add_statics_booked(out, false);
  if (!end_startup(out)) drain_counters(out, !process.in_suite);
  if (__atomic_exchange_n(&header->awaited_guests, 0, __ATOMIC_SEQ_CST) != 0) {
    add_unknown(out, Scope::stretch, "the child of a death test could not be recorded");
  }
}

bool sees_statics() {
  return own_lanes.current == statics_lane;
}

/// A death test's child adds to its parent's counters and log, and has no cases of its own.
void start_as_guest(const char* parent_stem, char** arguments) {
  if (find_by_prefix(arguments, death_test_flag) == nullptr) return;
  name_spool_files(parent_stem);
  if (!join_counter_file()) return;
  adopt_startup_modules(process.records);
  flush(process.records);
}

void start_counting(Buffer& out) {
  counters.last_drain_us = process.origin_us;
  adopt_startup_modules(out);
}

#else

void drain(Buffer&) {}
bool sees_statics() {
  return false;
}
void start_as_guest(const char*, char**) {}

void start_counting(Buffer& out) {
  Scratch path;
  add_location(path, "/proc/self/exe");
  {
    const RecordScope record(out, Record::module);
    out.word(1);
    out.number(0);
    out.number(0);
    out.text(path.data(), path.size());
  }
  add_unknown(out, Scope::process, "code is not counted on this processor");
}

#endif

/// A forked child inherits the listener, and may even run on into the next cases.
bool runs_the_cases() {
  return load(header->runner_pid) == own_pid();
}

void add_clocks(Buffer& out) {
  const uint64_t wall_us = clock_us(CLOCK_MONOTONIC) - process.origin_us;
  const uint64_t used_us = cpu_us();
  // Asking costs more than a tiny test does, and a busy process has not been queued.
  const int64_t idle_us = static_cast<int64_t>(wall_us - used_us);
  if (process.idle_us == 0 || idle_us > process.idle_us + 200 || idle_us < process.idle_us - 200) {
    process.queued_us = queued_us();
    process.idle_us = idle_us | 1;
  }
  out.number(wall_us);
  out.number(used_us);
  out.number(process.queued_us);
}

/// Ends one stretch and opens the next. Returns whether that reached the log.
bool write_boundary(Record kind, bool drains, Buffer* detail = nullptr) {
  // Another thread could be calling exit at this moment.
  if (!runs_the_cases() || __atomic_exchange_n(&process.at_boundary, 1, __ATOMIC_ACQUIRE) != 0) {
    return false;
  }
  Buffer& out = process.records;
  if (drains) drain(out);
  if (load(header->lost_data) != 0)
    add_unknown(out, Scope::process, spool_format::lost_data_reason);
  {
    const RecordScope record(out, kind);
    add_clocks(out);
    if (detail != nullptr) out.add(detail->data(), detail->size());
  }
  const bool written = flush(out);
  __atomic_fetch_add(&header->stretch, 1, __ATOMIC_SEQ_CST);
  for (uint32_t& flag : process.has_message) __atomic_store_n(&flag, 0, __ATOMIC_RELAXED);
  if (kind != Record::exit) __atomic_store_n(&process.at_boundary, 0, __ATOMIC_RELEASE);
  return written;
}

/// Registered before any other exit handler, so it runs after every destructor.
void finish() {
  if (load(header->runner_pid) == 0 && header == &private_header &&
      own_pid() == process.first_pid) {
    remove_file(paths.log.data());  // It ran no tests: it printed its help, say.
  } else if (write_boundary(Record::exit, true)) {
    remove_file(paths.counter_file.data());
  }
}

const char* variable_value(char** environment, const char* prefix) {
  char* const* entry = find_by_prefix(environment, prefix);
  return entry != nullptr ? after_prefix(*entry, prefix) : nullptr;
}

uint64_t launch_tag_of(char** arguments, char** environment) {
  const char* digits = variable_value(environment, "PARETEST_LAUNCH=");
  if (digits == nullptr || *digits == '\0') {
    Scratch command;
    for (; *arguments != nullptr; ++arguments) command.add(*arguments, length_of(*arguments) + 1);
    return command.hash();
  }
  uint64_t tag = 0;
  for (; *digits != '\0'; ++digits) {
    tag = tag << 4 | static_cast<uint64_t>((*digits <= '9' ? *digits : *digits + 9) & 15);
  }
  return tag;
}

/// Fails if there is no such folder.
bool create_log(const char* run_folder) {
  if (!add_absolute_path(paths.folder, run_folder)) return false;
  paths.folder.add("/");
  paths.folder.c_str();
  // The time that exec and dynamic linking took is not known, but the CPU time so far is close.
  const uint64_t head_start_us = clock_us(CLOCK_PROCESS_CPUTIME_ID);
  const uint64_t started_us = clock_us(CLOCK_REALTIME) - head_start_us;
  process.origin_us = clock_us(CLOCK_MONOTONIC) - head_start_us;
  process.first_pid = own_pid();

  Buffer& entry = process.parent_entry;
  entry.add(parent_variable);
  add_numbered_path(entry, started_us, "-");
  entry.add_digits(process.first_pid, 10);
  const char* stem = after_prefix(entry.c_str(), parent_variable);
  if (stem == nullptr) return false;
  name_spool_files(stem);
  {
    const RecordScope record(process.records, Record::process);
    process.records.number(spool_format::version);
    process.records.word(process.launch_tag);
    process.records.number(started_us);
  }
  return flush(process.records, O_CREAT | O_EXCL);
}

void start(int, char** arguments, char** environment) {
  char* const* run_entry = find_by_prefix(environment, run_folder_variable);
  if (run_entry == nullptr) {
    const char* parent_stem = variable_value(environment, parent_variable);
    if (parent_stem != nullptr) start_as_guest(parent_stem, arguments);
    return;
  }
  const char* run_folder = after_prefix(*run_entry, run_folder_variable);
  if (*run_folder == '\0' || find_by_prefix(arguments, "--gtest_list_tests") != nullptr) return;
  process.launch_tag = launch_tag_of(arguments, environment);
  if (!create_log(run_folder)) return;

  // Programs that this one starts find no run folder, so they neither record nor obey plans.
  environment[run_entry - environment] = process.parent_entry.data();
  const char* listing = variable_value(environment, "PARETEST_LIST=");
  process.only_lists = listing != nullptr && same_text(listing, "1");
  process.recording = true;
  start_counting(process.records);
  flush(process.records);
  // atexit would tie the handler to the executable, whose libraries are torn down after it.
  __cxa_atexit([](void*) { finish(); }, nullptr, nullptr);
  at_quick_exit(finish);
}

__attribute__((section(".preinit_array"), used)) void (*start_entry)(int, char**, char**) = start;

}  // namespace

bool wanted() {
  return process.recording;
}

void start_program() {
  uint32_t runner = 0;
  if (__atomic_compare_exchange_n(&header->runner_pid, &runner, own_pid(), false, __ATOMIC_SEQ_CST,
                                  __ATOMIC_SEQ_CST)) {
    load_plan(process.launch_tag);
  } else if (runner != own_pid()) {
    plan.count = 0;
    report_unknown(Scope::process, "it runs its cases in several processes");
  }
}

void add_to_inventory(const char* suite, const char* name) {
  process.inventory.number(length_of(suite) + 1 + length_of(name));
  add_case_name(process.inventory, suite, name);
}

void end_inventory() {
  if (process.inventory.failed()) note_lost_data();
  write_boundary(Record::program_start, false, &process.inventory);
  process.inventory.resize(0);
}

bool only_lists() {
  return process.only_lists;
}

bool has_plan() {
  return plan.count > 0;
}

bool is_dropped(const char* suite, const char* name) {
  return rank_in_plan(suite, name) == spool_format::dropped_rank;
}

void sort_by_plan(const char* suite, int* indexes, size_t count,
                  const char* (*name_at)(const void* context, int position), const void* context) {
  Scratch storage;
  uint64_t* keys = static_cast<uint64_t*>(static_cast<void*>(storage.reserve(count * 8)));
  if (keys == nullptr) return;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t rank = rank_in_plan(suite, name_at(context, static_cast<int>(i)));
    keys[i] = rank << 32 | static_cast<uint32_t>(indexes[i]);
  }
  sort_keys(keys, count);
  for (size_t i = 0; i < count; ++i) indexes[i] = static_cast<int>(keys[i] & 0xffffffff);
}

void start_suite(const char* suite) {
  Scratch name;
  name.add(suite);
  write_boundary(Record::suite_start, true, &name);
  process.in_suite = true;
  process.suite_had_case = false;
}

void start_case(const char* suite, const char* name) {
  Scratch full_name;
  add_case_name(full_name, suite, name);
  // Between two cases only listeners run, so one drain for each case is enough.
  write_boundary(Record::case_start, !process.suite_had_case, &full_name);
  process.suite_had_case = true;
}

void report_message(bool is_failure, const char* text, const char* file, int line) {
  const uint32_t runner = load(header->runner_pid);
  if (own_pid() != (runner != 0 ? runner : process.first_pid) ||
      __atomic_exchange_n(&process.has_message[is_failure ? 1 : 0], 1, __ATOMIC_RELAXED) != 0) {
    return;
  }
  size_t size = length_of(text);
  if (size > max_message_bytes) {
    size = max_message_bytes;
    while (size > max_message_bytes - 3 && (text[size] & 0xc0) == 0x80) --size;  // Whole UTF-8.
  }
  Scratch out;
  {
    const RecordScope record(out, Record::message);
    out.number(is_failure ? 1 : 0);
    out.text(text, size);
    out.text(file != nullptr ? file : "");
    out.number(static_cast<uint64_t>(line > 0 ? line : 0));
  }
  flush(out);
}

void end_case(spool_format::Verdict verdict) {
  Scratch field;
  field.number(static_cast<uint64_t>(verdict));
  write_boundary(Record::case_end, true, &field);
}

void end_suite() {
  write_boundary(Record::suite_end, true);
  process.in_suite = false;
}

void end_program() {
  write_boundary(Record::program_end, false);
}

bool probe_statics() {
  const bool booked = sees_statics();
  if (runs_the_cases()) add_statics_booked(process.records, booked);
  return booked;
}

}  // namespace recorder
}  // namespace paretest
