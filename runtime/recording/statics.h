#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "recording/code_index.h"

namespace paretest {

/// Charges the initialisation of each function-local static to every test of a process that would
/// have done it when run alone. Stretches of the process are numbered in the order that they ran.
class Statics {
 public:
  Statics(CodeIndex& index, FootprintPool& pool) : index_(index), pool_(pool) {}

  /// `work` is what a stretch did under guards. Its inputs, and the reason that the stretch is
  /// `unknown` if it is, count for each static whose initialiser could have been the cause.
  void add(std::size_t stretch, const Footprint& work, const std::string& unknown);

  /// The work of `stretch` itself, and that of the statics which `code` reaches, at any depth,
  /// among those initialised until `last_stretch`. Null if there is none.
  [[nodiscard]] SharedFootprint reached_by(const Footprint& code, std::size_t stretch,
                                           std::size_t last_stretch);

 private:
  /// The work done for the statics of one function.
  struct Piece {
    std::size_t stretch = 0;
    Footprint footprint;
    std::vector<GlobalIndex> guards;  ///< Those that its code refers to.
  };

  [[nodiscard]] std::vector<GlobalIndex> guards_in(const Footprint& code);
  std::size_t add_piece(std::size_t stretch, Footprint footprint);

  CodeIndex& index_;
  FootprintPool& pool_;
  std::vector<Piece> pieces_;
  std::unordered_map<GlobalIndex, std::vector<std::size_t>> pieces_of_guard_;
  std::unordered_map<std::size_t, std::size_t> whole_work_of_stretch_;
  std::map<std::vector<std::size_t>, SharedFootprint> unions_;
};

}  // namespace paretest
