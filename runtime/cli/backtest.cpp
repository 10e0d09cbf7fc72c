#include <memory>

#include "cli/build_options.h"
#include "cli/json_output.h"
#include "history/ledger.h"
#include "report/fault_json.h"
#include "report/fault_text.h"
#include "support/numbers.h"

namespace paretest {
namespace {

constexpr double highest_confidence = 0.99999;

struct BacktestOptions {
  BuildOptions build;
  std::string confidence;
  bool json = false;
};

/// Reads "95%" or "0.95".
double parse_confidence(std::string_view text) {
  if (text.empty()) return default_confidence;
  const bool is_percent = text.ends_with('%');
  const double number = parse_number<double>(text.substr(0, text.size() - is_percent)).value_or(0);
  const double confidence = is_percent ? number / 100 : number;
  if (confidence > 0 && confidence <= highest_confidence) return confidence;
  throw UserError{ExitCode::usage, fmt::format("\"{}\" is not a confidence", text),
                  "give a share above 0% and up to 99.999%, such as 95%"};
}

ExitCode backtest(const BacktestOptions& options) {
  const double confidence = parse_confidence(options.confidence);
  Replay replay;
  require_history(options.build.history(), [&](History& history) {
    const TestNames names(history);
    Evidence evidence(history, names);
    replay = replay_history(evidence, read_ledger(evidence));
  });
  if (options.json) {
    print_json(backtest_json(replay, confidence, backtest_budgets));
  } else {
    fmt::print("{}{}\n", backtest_tables(replay), budget_advice(replay, confidence));
  }
  return ExitCode::success;
}

}  // namespace

Command backtest_command() {
  const auto options = std::make_shared<BacktestOptions>();
  Command command{"backtest", "Replay the history: what would each budget have caught?",
                  "Example:\n  paretest backtest -B build --confidence 99%",
                  build_options(options->build), [options] { return backtest(*options); }};
  command.options.push_back({"--confidence", "SHARE",
                             "The chance of catching the next fault that the recommended budget "
                             "must give. Default: 95%",
                             &options->confidence});
  command.options.push_back(json_option(options->json));
  return command;
}

}  // namespace paretest
