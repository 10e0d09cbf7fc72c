#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/program.h"
#include "recording/recording.h"
#include "support/digest_map.h"

namespace paretest {

struct FunctionVersion {
  Digest key = 0;
  Digest fingerprint = 0;
  std::string symbol;
  std::string flow;  ///< Program::flow(), or empty if it is to be compared as a whole.
};

/// Numbers the function versions that recordings mention. Only ever grows.
class FunctionCatalog {
 public:
  /// The id of `function`, which is added if it is new.
  FunctionId intern(FunctionVersion function) {
    const FunctionId id = ids_.emplace(function.fingerprint, versions_.size());
    if (id == versions_.size()) versions_.push_back(std::move(function));
    return id;
  }

  [[nodiscard]] std::optional<FunctionId> find(Digest fingerprint) const {
    const FunctionId id = ids_.find(fingerprint);
    return id == DigestMap::absent ? std::nullopt : std::optional(id);
  }

  [[nodiscard]] const FunctionVersion& operator[](FunctionId id) const { return versions_[id]; }
  [[nodiscard]] std::size_t size() const { return versions_.size(); }

 private:
  std::vector<FunctionVersion> versions_;
  DigestMap ids_;
};

}  // namespace paretest
