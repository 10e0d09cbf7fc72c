#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "program/program.h"
#include "recording/recording.h"

namespace paretest {

struct FunctionVersion {
  Digest key = 0;
  Digest fingerprint = 0;
  std::string symbol;
};

/// Numbers the function versions that recordings mention. Only ever grows.
class FunctionCatalog {
 public:
  /// The id of `function`, which is added if it is new.
  FunctionId intern(const Function& function) {
    const auto [entry, added] = ids_.try_emplace(function.fingerprint, versions_.size());
    if (added) {
      versions_.push_back({function.key, function.fingerprint, std::string(function.symbol)});
    }
    return entry->second;
  }

  [[nodiscard]] const FunctionVersion& operator[](FunctionId id) const { return versions_[id]; }
  [[nodiscard]] std::size_t size() const { return versions_.size(); }

 private:
  std::vector<FunctionVersion> versions_;
  std::unordered_map<Digest, FunctionId> ids_;
};

}  // namespace paretest
