// The GoogleTest listener: passes events to the recorder, and applies the plan.
//
// It is compiled with the test's own flags and GoogleTest, from 1.8 on. It avoids the standard
// library, since the linker may resolve a template to the test's instrumented copy.

#include <gtest/gtest.h>

#include "recorder.h"

namespace paretest {
namespace listener {

// GoogleTest 1.10 renamed test cases to suites, and introduced TYPED_TEST_SUITE with them.
#ifdef TYPED_TEST_SUITE
using Suite = testing::TestSuite;
#define PARETEST_SUITE_COUNT total_test_suite_count
#define PARETEST_SUITE_AT GetTestSuite
#define PARETEST_ON_SUITE_START OnTestSuiteStart
#define PARETEST_ON_SUITE_END OnTestSuiteEnd
#else
using Suite = testing::TestCase;
#define PARETEST_SUITE_COUNT total_test_case_count
#define PARETEST_SUITE_AT GetTestCase
#define PARETEST_ON_SUITE_START OnTestCaseStart
#define PARETEST_ON_SUITE_END OnTestCaseEnd
#endif

#ifndef PARETEST_WHOLE_PROGRAMS

// GoogleTest applies its filter before the first event, and has no public way to change the result.
// An explicit instantiation may name a private member, and this one hands it on through a friend.
// Should a future GoogleTest rename one, define PARETEST_WHOLE_PROGRAMS: every case then runs.

template <class Tag, typename Tag::Type member>
struct Expose {
  friend typename Tag::Type member_of(Tag) { return member; }
};

struct CaseRuns {
  using Type = bool testing::TestInfo::*;
  friend Type member_of(CaseRuns);
};
struct CaseIsReported {
  using Type = bool testing::TestInfo::*;
  friend Type member_of(CaseIsReported);
};
struct CaseFixture {
  using Type = const testing::internal::TypeId testing::TestInfo::*;
  friend Type member_of(CaseFixture);
};
struct SuiteRuns {
  using Type = bool Suite::*;
  friend Type member_of(SuiteRuns);
};
struct SuiteOrder {
  using Type = std::vector<int> Suite::*;
  friend Type member_of(SuiteOrder);
};

template struct Expose<CaseRuns, &testing::TestInfo::should_run_>;
template struct Expose<CaseIsReported, &testing::TestInfo::matches_filter_>;
template struct Expose<CaseFixture, &testing::TestInfo::fixture_class_id_>;
template struct Expose<SuiteRuns, &Suite::should_run_>;
template struct Expose<SuiteOrder, &Suite::test_indices_>;

#endif

namespace {

#ifdef PARETEST_WHOLE_PROGRAMS

void drop_cases(const Suite&) {}
void order_cases(const Suite&) {}
bool mixes_fixtures(const Suite&) {
  return false;
}

#else

void drop_cases(const Suite& suite) {
  bool any_runs = false;
  for (int i = 0, count = suite.total_test_count(); i < count; ++i) {
    testing::TestInfo& info = *const_cast<testing::TestInfo*>(suite.GetTestInfo(i));
    if (info.should_run() && recorder::is_dropped(suite.name(), info.name())) {
      info.*member_of(CaseRuns()) = false;
      info.*member_of(CaseIsReported()) = false;
    }
    any_runs = any_runs || info.should_run();
  }
  const_cast<Suite&>(suite).*member_of(SuiteRuns()) = any_runs;
}

/// GoogleTest then fails the cases that differ from the first, which may be a new one.
bool mixes_fixtures(const Suite& suite) {
  const auto fixture = [&](int i) { return suite.GetTestInfo(i)->*member_of(CaseFixture()); };
  for (int i = 1, count = suite.total_test_count(); i < count; ++i) {
    if (fixture(i) != fixture(0)) return true;
  }
  return false;
}

const char* case_name_at(const void* suite, int position) {
  return static_cast<const Suite*>(suite)->GetTestInfo(position)->name();
}

/// Runs when the suite starts, since newer versions sort its cases just before.
void order_cases(const Suite& suite) {
#ifdef GTEST_FLAG_GET
  if (GTEST_FLAG_GET(shuffle)) return;
#else
  if (testing::GTEST_FLAG(shuffle)) return;
#endif
  std::vector<int>& order = const_cast<Suite&>(suite).*member_of(SuiteOrder());
  recorder::sort_by_plan(suite.name(), order.data(), order.size(), case_name_at, &suite);
}

#endif

/// No environment or case runs, but main goes on, and can clean up.
void run_nothing() {
#ifdef GTEST_FLAG_SET
  GTEST_FLAG_SET(repeat, 0);
#else
  testing::GTEST_FLAG(repeat) = 0;
#endif
}

class Listener : public testing::EmptyTestEventListener {
 public:
  // GoogleTest deletes its listeners, but the program's own operator new must not see this one.
  static void* operator new(size_t, void* storage) { return storage; }
  static void operator delete(void*, void*) {}
  static void operator delete(void*) {}

  void OnTestProgramStart(const testing::UnitTest& tests) override {
    recorder::start_program();
    // A program that lists nothing runs in full.
    for (int i = 0; recorder::only_lists() && i < tests.PARETEST_SUITE_COUNT(); ++i) {
      if (mixes_fixtures(*tests.PARETEST_SUITE_AT(i))) return run_nothing();
    }
    for (int i = 0, count = tests.PARETEST_SUITE_COUNT(); i < count; ++i) {
      const Suite& suite = *tests.PARETEST_SUITE_AT(i);
      if (!suite.should_run()) continue;
      list_cases(suite);
      if (recorder::has_plan()) drop_cases(suite);
    }
    recorder::end_inventory();
    if (recorder::only_lists()) run_nothing();
  }

  void PARETEST_ON_SUITE_START(const Suite& suite) override {
    if (recorder::has_plan()) order_cases(suite);
    suite_name_ = suite.name();
    recorder::start_suite(suite_name_);
    static const bool statics_booked = recorder::probe_statics();
    static_cast<void>(statics_booked);
  }

  void OnTestStart(const testing::TestInfo& info) override {
    recorder::start_case(suite_name_, info.name());
  }

  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (part.type() == testing::TestPartResult::kSuccess) return;
    recorder::report_message(part.failed(), part.summary(), part.file_name(), part.line_number());
  }

  void OnTestEnd(const testing::TestInfo& info) override {
    using spool_format::Verdict;
    const testing::TestResult& result = *info.result();
    recorder::end_case(result.Passed()   ? Verdict::passed
                       : result.Failed() ? Verdict::failed
                                         : Verdict::skipped);
  }

  void PARETEST_ON_SUITE_END(const Suite&) override { recorder::end_suite(); }

  void OnTestProgramEnd(const testing::UnitTest&) override { recorder::end_program(); }

 private:
  static void list_cases(const Suite& suite) {
    for (int i = 0, count = suite.total_test_count(); i < count; ++i) {
      const testing::TestInfo& info = *suite.GetTestInfo(i);
      if (info.should_run()) recorder::add_to_inventory(suite.name(), info.name());
    }
  }

  const char* suite_name_ = "";
};

struct Registration {
  Registration() {
    alignas(Listener) static char storage[sizeof(Listener)];
    if (!recorder::wanted()) return;
    testing::UnitTest::GetInstance()->listeners().Append(new (storage) Listener);
  }
} const registration;

}  // namespace
}  // namespace listener
}  // namespace paretest
