#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "history/database.h"

namespace paretest {

using TestId = std::uint32_t;

/// Every test that the history has known. Ids count up from 0, and are never reused.
class TestNames {
 public:
  explicit TestNames(History& history);

  /// Stores the name if it is new.
  TestId intern(const std::string& name);

  /// Throws MalformedBytes for an id that the history does not have.
  [[nodiscard]] const std::string& operator[](TestId id) const;
  [[nodiscard]] std::size_t size() const { return names_.size(); }

 private:
  History& history_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, TestId> ids_;  ///< Filled on first need.
};

}  // namespace paretest
