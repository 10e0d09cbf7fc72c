#include <algorithm>
#include <memory>

#include "cli/build_options.h"
#include "cli/json_output.h"
#include "history/ledger.h"
#include "planning/identity.h"
#include "report/fault_json.h"
#include "report/fault_text.h"
#include "support/numbers.h"
#include "support/text.h"

namespace paretest {
namespace {

constexpr std::size_t listed_closed_faults = 20;

struct FaultsOptions {
  BuildOptions build;
  std::string state;
  std::string test;
  std::string suspect;
  std::string branch;
  bool flaky = false;
  bool all = false;
  bool json = false;
  std::string shown;
  std::vector<std::string> subjects;
  std::string note;
};

bool matches(const std::string& pattern, std::string_view text) {
  return pattern.empty() || glob_matches("*" + pattern + "*", text);
}

bool is_wanted(const FaultsOptions& options, const Evidence& evidence, const Fault& fault) {
  const auto is_wanted_streak = [&](const Streak& streak) {
    const auto is_on_branch = [&](RunIndex run) {
      return options.branch.empty() || evidence.runs()[run].branch == options.branch;
    };
    return matches(options.test, evidence.names()[streak.test]) &&
           std::ranges::any_of(streak.failed, is_on_branch);
  };
  const auto is_wanted_suspect = [&](const auto& name) { return matches(options.suspect, name); };
  return !options.flaky && (options.state.empty() || options.state == name_of(fault.state)) &&
         (options.suspect.empty() || std::ranges::any_of(fault.suspects, is_wanted_suspect)) &&
         std::ranges::any_of(fault.streaks, is_wanted_streak);
}

void apply_filters(const FaultsOptions& options, const Evidence& evidence, Ledger& ledger) {
  const bool faults_only = !(options.state + options.suspect + options.branch).empty();
  const auto is_unwanted = [&](const auto& entry) {
    return faults_only || !matches(options.test, evidence.names()[entry.test]);
  };
  std::erase_if(ledger.faults,
                [&](const Fault& one) { return !is_wanted(options, evidence, one); });
  std::erase_if(ledger.flaky, is_unwanted);
  std::erase_if(ledger.never_passed, is_unwanted);
  if (options.flaky) ledger.never_passed.clear();
}

void print_list_json(Evidence& evidence, const Ledger& ledger) {
  Json json = {
      {"faults", Json::array()}, {"flaky", Json::array()}, {"never_passed", Json::array()}};
  for (const Fault& fault : ledger.faults) json["faults"].push_back(fault_json(evidence, fault));
  for (const FlakyTest& test : ledger.flaky) json["flaky"].push_back(flaky_json(evidence, test));
  for (const Streak& streak : ledger.never_passed) {
    json["never_passed"].push_back(failure_json(evidence, streak));
  }
  print_json(json);
}

/// The open faults come last, nearest to the prompt.
void print_list(const FaultsOptions& options, const Evidence& evidence, const Ledger& ledger) {
  std::vector<const Fault*> faults;
  for (const Fault& fault : ledger.faults) faults.push_back(&fault);
  const auto is_open = [](const Fault* fault) { return fault->state == FaultState::open; };
  std::ranges::stable_sort(faults, {}, [&](const Fault* fault) {
    return std::pair(is_open(fault), fault->first_run());
  });
  const std::size_t closed = faults.size() - std::ranges::count_if(faults, is_open);
  const std::size_t hidden = options.all ? 0 : closed - std::min(closed, listed_closed_faults);
  if (!faults.empty()) fmt::print("{}\n", fault_table(evidence, std::span(faults).subspan(hidden)));
  if (!ledger.flaky.empty()) fmt::print("{}\n", flaky_table(evidence, ledger.flaky));
  for (const Streak& streak : ledger.never_passed) {
    fmt::print("never passed, so not a regression: {}\n", one_line(evidence.names()[streak.test]));
  }
  if (!options.flaky) {
    fmt::print("{} ({} open) and ", counted(faults.size(), "fault"), faults.size() - closed);
  }
  fmt::print("{} in {}", counted(ledger.flaky.size(), "flaky test"),
             counted(evidence.runs().size(), "run"));
  if (hidden > 0) fmt::print("; --all shows {} more", hidden);
  fmt::print("\n");
}

ExitCode list_faults(const FaultsOptions& options) {
  const std::string& state = options.state;
  if (!state.empty() && state != "open" && state != "fixed" && state != "dismissed") {
    throw UserError{ExitCode::usage, fmt::format("there is no state \"{}\"", state),
                    "give open, fixed or dismissed"};
  }
  require_history(options.build.history(), [&](History& history) {
    const TestNames names(history);
    Evidence evidence(history, names);
    Ledger ledger = read_ledger(evidence);
    apply_filters(options, evidence, ledger);
    options.json ? print_list_json(evidence, ledger) : print_list(options, evidence, ledger);
  });
  return ExitCode::success;
}

/// The id of a merged fault names the fault that it is now part of.
const Fault& fault_named(const Ledger& ledger, const std::string& subject) {
  FaultId id = parse_number<FaultId>(subject).value_or(0);
  const auto retired = ledger.retired.find(id);
  if (retired != ledger.retired.end()) id = retired->second;
  const auto fault = std::ranges::find(ledger.faults, id, &Fault::id);
  if (fault != ledger.faults.end()) return *fault;
  if (retired != ledger.retired.end()) {
    throw UserError{ExitCode::usage,
                    fmt::format("fault {} was withdrawn: it passed on the same code", subject),
                    "see `paretest faults --flaky`; if it is real, `paretest faults confirm TEST`"};
  }
  throw UserError{ExitCode::usage, fmt::format("there is no fault {}", subject),
                  "`paretest faults --all` lists their ids"};
}

/// The latest failure of a test that is flaky or has never passed.
Streak failure_named(const Evidence& evidence, const Ledger& ledger, const std::string& subject) {
  std::vector<Streak> found = ledger.never_passed;
  for (const FlakyTest& flaky : ledger.flaky) {
    found.push_back({.test = flaky.test, .failed = {flaky.flaked.back()}});
  }
  std::erase_if(found, [&](const Streak& streak) {
    const std::string& name = evidence.names()[streak.test];
    return name != subject && case_name(name) != subject;
  });
  if (found.empty() || found.front().test != found.back().test) {
    throw UserError{ExitCode::usage,
                    fmt::format("{} is neither a fault's id nor the name of one test that is flaky "
                                "or has never passed",
                                subject),
                    "give an id or a whole name from `paretest faults`"};
  }
  return *std::ranges::max_element(found, {}, &Streak::last);
}

ExitCode show_faults(const FaultsOptions& options) {
  require_history(options.build.history(), [&](History& history) {
    const TestNames names(history);
    Evidence evidence(history, names);
    const Ledger ledger = read_ledger(evidence);
    const Fault& fault = fault_named(ledger, options.shown);
    if (!options.json) return fmt::print("{}", fault_description(evidence, fault));
    Json json = fault_json(evidence, fault);
    Json& failures = json["failures"];
    for (const Streak& streak : fault.streaks) failures.push_back(failure_json(evidence, streak));
    print_json(json);
  });
  return ExitCode::success;
}

std::vector<Streak> streaks_named(const FaultsOptions& options, DecisionKind kind,
                                  Evidence& evidence) {
  const Ledger ledger = read_ledger(evidence);
  std::vector<Streak> streaks;
  for (const std::string& subject : options.subjects) {
    if (kind == DecisionKind::confirm && !parse_number<FaultId>(subject)) {
      streaks.push_back(failure_named(evidence, ledger, subject));
    } else {
      std::ranges::copy(fault_named(ledger, subject).streaks, std::back_inserter(streaks));
    }
  }
  return streaks;
}

/// Prints the faults that it concerned, as they now are.
ExitCode decide_faults(const FaultsOptions& options, DecisionKind kind) {
  if (kind == DecisionKind::merge && options.subjects.size() < 2) {
    throw UserError{ExitCode::usage, "merging takes two faults or more",
                    "give their ids: paretest faults merge 3 4"};
  }
  const fs::path path = options.build.history();
  require_history(path, [](History&) {});
  std::string table;
  Json json = {{"faults", Json::array()}};
  update_history(path, [&](History& history) {
    const TestNames names(history);
    Evidence evidence(history, names);
    const std::vector<Streak> streaks = streaks_named(options, kind, evidence);
    decide(evidence, kind, streaks, options.note);

    const Ledger ledger = read_ledger(evidence);
    const FaultFinder finder(ledger.faults);
    std::vector<const Fault*> faults;
    for (const Streak& streak : streaks) {
      const std::optional<std::size_t> index = finder.find(streak.first(), streak.test);
      if (!index || std::ranges::count(faults, &ledger.faults[*index]) > 0) continue;
      faults.push_back(&ledger.faults[*index]);
      json["faults"].push_back(fault_json(evidence, *faults.back()));
    }
    table = faults.empty() ? "it is no longer a fault\n" : fault_table(evidence, faults);
  });
  options.json ? print_json(json) : fmt::print("{}", table);
  return ExitCode::success;
}

std::vector<Option> filter_options(FaultsOptions& options) {
  return {
      {"--state", "STATE", "Only faults that are open, fixed or dismissed", &options.state},
      {"--test", "TEXT", "Only where a test's name holds this; * and ? are wild", &options.test},
      {"--suspect", "TEXT", "Only faults with such a suspect", &options.suspect},
      {"--branch", "NAME", "Only faults seen on this branch", &options.branch},
      {"--flaky", "", "Only flaky tests", &options.flaky},
      {"--all", "", "Every fault, and not only the open and the latest 20", &options.all}};
}

}  // namespace

Command faults_command() {
  const auto options = std::make_shared<FaultsOptions>();
  const auto command = [&](std::string name, std::string summary, std::vector<Option> own,
                           std::function<ExitCode()> run) {
    std::ranges::copy(build_options(options->build), std::back_inserter(own));
    own.push_back(json_option(options->json));
    return Command{std::move(name), std::move(summary), "", std::move(own), std::move(run)};
  };
  const auto decision = [&](std::string name, std::string summary, DecisionKind kind) {
    std::vector<Option> own = {{"faults", "ID", "The faults", &options->subjects, true}};
    if (kind == DecisionKind::confirm) own[0].help += ", or tests that are flaky or never passed";
    if (kind != DecisionKind::reset) own.push_back({"--note", "TEXT", "Why", &options->note});
    return command(std::move(name), std::move(summary), std::move(own),
                   [options, kind] { return decide_faults(*options, kind); });
  };
  const auto list = [options] { return list_faults(*options); };

  Command faults =
      command("faults", "Review past faults and flaky tests", filter_options(*options), list);
  faults.examples =
      "Examples:\n"
      "  paretest faults -B build --state open\n"
      "  paretest faults -B build show 12\n"
      "  paretest faults -B build dismiss 12 --note 'the disk was full'";
  faults.subcommands = {
      command("list", "List them (the default)", filter_options(*options), list),
      command("show", "Show a fault's runs, suspects, tests and messages",
              {{"fault", "ID", "The fault", &options->shown, true}},
              [options] { return show_faults(*options); }),
      decision("confirm", "Count a fault, even if it passes on the same code",
               DecisionKind::confirm),
      decision("dismiss", "Stop counting a fault", DecisionKind::dismiss),
      decision("merge", "Count several faults as one, under the lowest id", DecisionKind::merge),
      decision("reset", "Undo the decisions about a fault", DecisionKind::reset)};
  return faults;
}

}  // namespace paretest
