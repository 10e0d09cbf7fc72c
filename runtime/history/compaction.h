#pragma once

// Each edit adds function versions to the catalog, which every plan reads whole. Compaction
// renumbers those that recordings still mention, and drops the rest.

#include <memory>
#include <unordered_map>

#include "history/database.h"
#include "recording/function_catalog.h"
#include "recording/recording.h"

namespace paretest {

/// Rewrites recordings from the function ids of one catalog to those of another.
class Translator {
 public:
  /// `into` gains the functions that it lacks. Both catalogs start with the same `common` ones.
  Translator(const FunctionCatalog& from, FunctionCatalog& into, std::size_t common = 0)
      : from_(from), into_(into), common_(common) {}

  /// The result's footprints last as long as the translator.
  [[nodiscard]] Recording translate(Recording recording);

 private:
  using SharedFootprint = std::shared_ptr<const Footprint>;

  const FunctionCatalog& from_;
  FunctionCatalog& into_;
  std::size_t common_;
  std::unordered_map<SharedFootprint, SharedFootprint> translated_;
};

enum class Tidying {
  now,
  when_due,      ///< Once the catalog has grown by a quarter.
  when_overdue,  ///< Once it has doubled: for a run that has a budget to keep.
};

/// Drops the function versions that no recording mentions, and returns their number.
/// Function ids that were read before are void afterwards.
std::size_t tidy_catalog(History& history, Tidying when);

}  // namespace paretest
