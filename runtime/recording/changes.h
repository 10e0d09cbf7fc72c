#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "recording/block_match.h"
#include "recording/footprints.h"
#include "recording/function_catalog.h"
#include "recording/workspace.h"

namespace paretest {

/// How a change reaches a test, from the least likely to break it to the most.
enum class Reach {
  none,      ///< Nothing that it depends on has changed.
  unknown,   ///< No change is seen, but its recording is incomplete.
  indirect,  ///< Through start-up code, linking, shared state or a path that it may take.
  direct,    ///< It executed changed code, or read a changed input.
};

struct Change {
  Reach reach = Reach::none;
  std::string reason;                 ///< "executes Cart::add(Item), which changed".
  std::vector<FunctionId> functions;  ///< The changed functions that reach it.
  std::vector<std::string> inputs;    ///< The changed inputs that reach it, as portable paths.

  /// Does nothing if it reaches that far already.
  void raise_to(Reach higher, std::string why) {
    if (reach >= higher) return;
    reach = higher;
    reason = std::move(why);
  }
};

/// Whether an edit counts only where it touches the blocks that ran.
enum class Grain : std::uint8_t { blocks, functions };

/// Compares recordings with the build on disk. Examines each shared footprint once.
class ChangeFinder {
 public:
  ChangeFinder(Workspace& workspace, const FunctionCatalog& catalog);

  /// The reason reads as a sentence about the test, without its subject. Its functions and inputs
  /// are ascending.
  [[nodiscard]] Change since(const Recording& recording, Grain grain = Grain::blocks);

  /// What a function has become in the program of `version`, or nothing if it is gone.
  [[nodiscard]] std::optional<Digest> fingerprint_today(
      FunctionId id, const std::shared_ptr<const ProgramVersion>& version);

 private:
  enum class Fate : std::uint8_t { unexamined, same, changed, gone };

  struct Finding {
    Change change;
    std::optional<FunctionId> near_miss;  ///< One that changed, but not in the blocks that ran.
  };

  /// The program that a recorded one has become.
  struct Successor {
    const Program* program = nullptr;
    bool is_same = false;
    std::vector<Fate> fates;  ///< By id.
    std::unordered_map<FunctionId, BlockMatch> matches;
    std::map<std::tuple<SharedFootprint, Role, Grain>, Finding> findings;
    std::optional<std::vector<FunctionIndex>> type_list_heads;
  };

  [[nodiscard]] Successor& successor_of(const std::shared_ptr<const ProgramVersion>& version);
  [[nodiscard]] Fate fate_of(FunctionId id, Successor& successor) const;
  [[nodiscard]] bool matters(FunctionId id, Role role, Successor& successor) const;
  [[nodiscard]] bool has_change_among(const BlockWord& blocks, Successor& successor) const;
  [[nodiscard]] Finding examine(const Part& part, Grain grain, Successor& successor);
  [[nodiscard]] Finding examine(const Recording& recording, Grain grain, Successor& successor);
  [[nodiscard]] const std::string& name_of(FunctionId id);
  [[nodiscard]] std::string code_reason(const std::vector<FunctionId>& functions, Role role,
                                        Successor& successor);

  Workspace& workspace_;
  const FunctionCatalog& catalog_;
  std::map<std::shared_ptr<const ProgramVersion>, Successor> successors_;
  std::unordered_map<FunctionId, std::string> names_;
};

}  // namespace paretest
