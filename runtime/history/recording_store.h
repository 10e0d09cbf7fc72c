#pragma once

#include <map>
#include <unordered_map>

#include "history/query.h"
#include "recording/function_catalog.h"
#include "recording/recording.h"

namespace paretest {

[[nodiscard]] FunctionCatalog read_catalog(History& history);

/// Stores the functions that `catalog` has gained since read_catalog().
void write_catalog(History& history, const FunctionCatalog& catalog);

/// Keeps the footprints and program versions of recordings in the object table, each distinct one
/// once. A recording itself is a short list of their ids.
class RecordingStore {
 public:
  explicit RecordingStore(History& history);

  /// Stores what is new in `recording`, which must outlive the store. Returns its list of ids.
  [[nodiscard]] std::string store(const Recording& recording);

  /// The inverse of store(). Recordings share what they have in common.
  /// Throws MalformedBytes if something is missing, or is not in a catalog of `catalog_size`.
  [[nodiscard]] Recording load(std::string_view ids, std::size_t catalog_size);

  /// Deletes the objects that no test's recording lists.
  void drop_unused();

 private:
  using ObjectId = std::uint64_t;

  template <typename Object>
  ObjectId put(const Object& object);
  std::string get(ObjectId id);

  History& history_;
  Query find_;
  Query insert_;
  Query select_;
  std::unordered_map<const void*, ObjectId> stored_;
  std::unordered_map<ObjectId, std::shared_ptr<const Footprint>> footprints_;
  std::unordered_map<ObjectId, std::shared_ptr<const ProgramVersion>> programs_;
};

}  // namespace paretest
