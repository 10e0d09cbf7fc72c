#pragma once

#include <string>
#include <vector>

#include "ctest/test_log.h"
#include "history/deal.h"
#include "history/runs.h"
#include "planning/identity.h"

namespace paretest {

struct TicketLaunch {
  std::string name;
  Identity identity;
  Microseconds timeout_us = 0;
  bool own_verdict = false;
  bool wanted = true;
};

/// What `paretest begin` leaves for `paretest finish`, or for the next run if that never comes.
struct Ticket {
  std::string build_type;
  std::string history;
  std::string test_folder;
  Run run;  ///< As far as it is known before the tests.
  bool quiet = false;
  bool renumbered = false;     ///< The plan changed the numbers of tests.
  bool unusual_cases = false;  ///< The environment chose the cases, so inventories are partial.
  std::vector<TicketLaunch> launches;  ///< All that ctest lists, in its order.
  std::vector<Digest> declared_inputs;

  std::string observed_budget;   ///< The budget that is only being observed, if any.
  std::vector<Digest> left_out;  ///< The place_of() each test that it would leave out.
  std::vector<std::string> plan_summary;
  Deal deal;  ///< Empty without shards.
};

/// How ctest judged the tests.
struct Verdicts {
  std::vector<Attempt> attempts;
  Microseconds ended_us = 0;  ///< 0 if the run was interrupted.
};

void write_ticket(const fs::path& run_folder, const Ticket& ticket);
void write_verdicts(const fs::path& run_folder, const Verdicts& verdicts);

/// Without one, the run never came to its tests.
[[nodiscard]] bool has_ticket(const fs::path& run_folder);

/// Each returns nothing if its file is absent, cut short, or from another version.
[[nodiscard]] std::optional<Ticket> read_ticket(const fs::path& run_folder);
[[nodiscard]] std::optional<Verdicts> read_verdicts(const fs::path& run_folder);

/// When the ticket was written, by the clock of the file system.
[[nodiscard]] fs::file_time_type ticket_time(const fs::path& run_folder);

}  // namespace paretest
