#pragma once

// A history is one SQLite file, described in docs/history.md. It uses a rollback journal, not a
// write-ahead log, so that the one file is complete whenever no transaction is open.

#include <functional>

#include "support/files.h"

namespace SQLite {
class Database;
}

namespace paretest {

/// An open history, inside a transaction. Only the functions of this folder look into it.
using History = SQLite::Database;

/// How much of the file is checked for damage before it is used.
enum class Scrutiny {
  whole,
  state,  ///< In a large file, not the tables that grow with each run, which planning never reads.
};

/// Whether work that grows with the whole history would be noticed.
[[nodiscard]] bool is_large(History& history);

/// Calls `read` on a consistent view of the history. Takes no write lock. Returns false, without
/// calling it, if there is no history yet.
/// Throws UserError, with the file untouched, if it is damaged or from a newer version.
bool read_history(const fs::path& path, const std::function<void(History&)>& read,
                  Scrutiny scrutiny = Scrutiny::whole);

/// As read_history(), but having no history is a UserError too.
void require_history(const fs::path& path, const std::function<void(History&)>& read);

/// Calls `update` in one transaction, on a history that is created if need be. Waits for other
/// writers. If anything throws, the file stays as it was.
void update_history(const fs::path& path, const std::function<void(History&)>& update,
                    Scrutiny scrutiny = Scrutiny::whole);

/// Gives the free pages of an existing history back to the file system, in one transaction.
void shrink_history(const fs::path& path);

}  // namespace paretest
