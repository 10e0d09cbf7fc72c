// The hook that ctest calls before it reads its tests. A mistyped setting stops the run. Any other
// trouble makes every test run.

#include <fmt/core.h>

#include <future>
#include <random>

#include "cli/command.h"
#include "cli/hook_output.h"
#include "ctest/caller.h"
#include "ctest/cost_data.h"
#include "ctest/inventory.h"
#include "ctest/listing.h"
#include "ingest/ticket.h"
#include "ingest/waiting_runs.h"
#include "planning/publish.h"
#include "planning/untested.h"
#include "project/revision.h"
#include "report/summary.h"
#include "support/text.h"

namespace paretest {
namespace {

struct Settings {
  PlanRequest request;
  bool observe = false;
};

/// ctest's -C, which need not be the build's own type: it also enables tests by their
/// CONFIGURATIONS.
std::string typed_build_type() {
  return environment_value("CMAKE_CONFIG_TYPE");
}

Settings read_settings(const Build& build, const Invocation& invocation) {
  return {{parse_budget(build.budget), parse_shard(environment_value("PARETEST_SHARD")),
           invocation.jobs, core_count(), invocation.repeats, invocation.needs_a_test},
          parse_switch("PARETEST_OBSERVE", environment_value("PARETEST_OBSERVE"))};
}

bool is_mistyped(const std::exception& trouble) {
  const auto* known = dynamic_cast<const UserError*>(&trouble);
  return known != nullptr &&
         (known->code() == ExitCode::usage || known->code() == ExitCode::budget_too_small);
}

/// Prepares one run. Its steps run in the order of prepare().
class Beginning {
 public:
  Beginning(const RunFolder& folder, const Build& build, const Invocation& invocation)
      : folder_(folder), build_(build), invocation_(invocation), workspace_(build) {}

  void prepare(const Settings& settings) {
    std::future<Revision> revision =
        std::async(std::launch::async, read_revision, std::cref(build_));
    fs::create_directories(scratch());
    std::vector<Launch> launches = list();
    const bool limited =
        settings.request.budget.kind != BudgetKind::all || settings.request.shard.count > 1;
    if (limited && !invocation_.overrides_budget.empty()) {
      ticket_.plan_summary.push_back(
          fmt::format("{} chooses the tests itself, so no budget or shard applied",
                      invocation_.overrides_budget));
    } else if (limited) {
      plan(std::move(launches), settings);
    }
    set_cost_data_aside(invocation_.test_folder, folder_.path(),
                        invocation_.jobs > 1 && !ticket_.renumbered);
    script_.publish(folder_.path());
    issue_ticket(revision.get());
  }

 private:
  [[nodiscard]] fs::path scratch() const { return folder_.path() / "scratch"; }

  [[nodiscard]] bool sees_every_test() const {
    return invocation_.filters.empty() && !environment_chooses_cases() &&
           fs::equivalent(invocation_.test_folder, build_.build_root);
  }

  std::vector<Launch> list() {
    const Microseconds start_us = now_us();
    std::vector<Launch> launches = list_launches(invocation_, typed_build_type(), scratch());
    ticket_.run.listing_us = now_us() - start_us;
    identities_ = identify(launches, workspace_);
    for (std::size_t index = 0; index < launches.size(); ++index) {
      const Launch& launch = launches[index];
      const Identity& identity = identities_[index];
      ticket_.launches.push_back(
          {launch.name, identity,
           launch.timeout_us > 0 ? launch.timeout_us : invocation_.timeout_us, launch.own_verdict,
           launch.wanted});
      if (identity.needs_tagging && launch.wanted) script_.tag(launch, identity.tag);
    }
    return launches;
  }

  void plan(std::vector<Launch> launches, const Settings& settings) {
    const PlanRequest& request = settings.request;
    const Suite suite = load_suite(std::move(launches), std::move(identities_), invocation_.ctest,
                                   workspace_, scratch(), request.shard.count > 1);
    const Requirements requirements = find_requirements(suite, workspace_);
    const Plan plan = make_plan(suite, requirements, request);
    ticket_.plan_summary =
        plan_summary(suite, plan, request, untested_functions(suite, workspace_));
    if (sees_every_test() && !suite.runs.empty()) {
      for (const std::string& line : stale_patterns(build_, suite)) {
        ticket_.plan_summary.push_back("warning: " + line);
      }
    }
    ticket_.run.tests_total = suite.tests.size();
    if (!settings.observe) return obey(suite, plan, request);

    ticket_.observed_budget = request.budget.text;
    for (TestIndex index = 0; index < suite.tests.size(); ++index) {
      const Test& test = suite.tests[index];
      if (plan.chosen(index) || plan.reasons[index] == Reason::other_shard) continue;
      ticket_.left_out.push_back(place_of(suite.launches[test.launch].identity.key, test.name));
    }
    if (request.shard.count == 1) return;
    PlanRequest share_of_all = request;
    share_of_all.budget = parse_budget("all");
    obey(suite, make_plan(suite, requirements, share_of_all), share_of_all);
  }

  void obey(const Suite& suite, const Plan& plan, const PlanRequest& request) {
    if (suite.runs.empty() && request.shard.count == 1) return;
    publish_plan(suite, plan, folder_.path(), script_);
    ticket_.renumbered = true;
    ticket_.run.budget = request.budget.text;
    ticket_.run.full_us = plan.full_us;
    ticket_.run.shard = request.shard.index;
    ticket_.run.shard_count = request.shard.count;
    ticket_.run.deal = plan.deal.digest;
    ticket_.deal = plan.deal;
    if (plan.full_coverage > 0) {
      ticket_.run.coverage_kept =
          static_cast<double>(plan.coverage) / static_cast<double>(plan.full_coverage);
    }
  }

  void issue_ticket(const Revision& revision) {
    ticket_.build_type = build_.build_type;
    ticket_.history = build_.history;
    ticket_.test_folder = invocation_.test_folder;
    ticket_.quiet = invocation_.quiet;
    ticket_.unusual_cases = environment_chooses_cases();
    ticket_.declared_inputs = digest_declared_inputs(workspace_);
    Run& run = ticket_.run;
    std::random_device entropy;
    run.uid = combine(digest_of(folder_.path().native()), entropy());
    run.configuration = build_.configuration;
    run.started_us = folder_.started_us();
    run.commit = revision.commit;
    run.branch = revision.branch;
    run.build_stamp = build_stamp(build_);
    run.jobs = invocation_.jobs;
    run.begin_us = now_us() - run.started_us;
    write_ticket(folder_.path(), ticket_);
  }

  const RunFolder& folder_;
  const Build& build_;
  const Invocation& invocation_;
  Workspace workspace_;
  std::vector<Identity> identities_;
  PlanScript script_;
  Ticket ticket_;
};

void begin(const RunFolder& folder) {
  Build build = read_build(folder.build_root(), typed_build_type());
  const Invocation invocation = parent_invocation(build.source_root);
  if (invocation.runs_no_tests) return;
  build.history = fs::absolute(folder_of_setting("PARETEST_DB", invocation) / build.history);
  const Settings settings = read_settings(build, invocation);
  if (invocation.alters_commands) {
    return say("the tests get extra arguments, so all of them run and none is recorded");
  }
  const auto store_waiting = [&] {
    for (const std::string& line : store_waiting_runs(folder)) {
      if (!invocation.quiet) say(line);
    }
  };
  // A shard must plan from the history that its siblings have, which lacks the runs that wait here.
  const bool is_shard = settings.request.shard.count > 1;
  save_abandoned_verdicts(folder);
  if (!is_shard) store_waiting();
  try {
    Beginning(folder, build, invocation).prepare(settings);
  } catch (const std::exception& trouble) {
    if (is_mistyped(trouble)) throw;
    warn(trouble, "every test runs");
    folder.remove();
    Beginning(folder, build, invocation).prepare({});
  }
  if (is_shard) store_waiting();
}

ExitCode run_begin() {
  const RunFolder folder = RunFolder::current();
  try {
    folder.claim();
    begin(folder);
  } catch (const std::exception& trouble) {
    folder.remove();
    if (is_mistyped(trouble)) throw;
    warn(trouble, "every test runs, and none is recorded");
  }
  return ExitCode::success;
}

}  // namespace

Command begin_command() {
  return {.name = "begin", .run = run_begin};
}

}  // namespace paretest
