#include "history/test_names.h"

#include "history/query.h"
#include "support/bytes.h"

namespace paretest {

TestNames::TestNames(History& history) : history_(history) {
  Query rows(history, "SELECT id, name FROM test ORDER BY id");
  TestId id = 0;
  for (std::string name; rows.next(id, name);) {
    if (id != names_.size()) throw MalformedBytes("a test's name is missing");
    names_.push_back(std::move(name));
  }
}

TestId TestNames::intern(const std::string& name) {
  for (auto id = static_cast<TestId>(ids_.size()); id < names_.size(); ++id) ids_[names_[id]] = id;
  const auto [entry, added] = ids_.try_emplace(name, names_.size());
  if (added) {
    Query(history_, "INSERT INTO test VALUES (?, ?)").run(entry->second, name);
    names_.push_back(name);
  }
  return entry->second;
}

const std::string& TestNames::operator[](TestId id) const {
  if (id >= names_.size()) throw MalformedBytes("a test's name is missing");
  return names_[id];
}

}  // namespace paretest
