#pragma once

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
};

/// Numbers the function versions that recordings mention. Only ever grows.
class FunctionCatalog {
 public:
  /// The id of `function`, which is added if it is new.
  FunctionId intern(const Function& function) {
    const FunctionId id = ids_.emplace(function.fingerprint, versions_.size());
    if (id == versions_.size()) {
      versions_.push_back({function.key, function.fingerprint, std::string(function.symbol)});
    }
    return id;
  }

  [[nodiscard]] const FunctionVersion& operator[](FunctionId id) const { return versions_[id]; }
  [[nodiscard]] std::size_t size() const { return versions_.size(); }

 private:
  std::vector<FunctionVersion> versions_;
  DigestMap ids_;
};

}  // namespace paretest
