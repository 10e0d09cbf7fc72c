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

/// Calls `read` on a consistent view of the history. Takes no write lock. Returns false, without
/// calling it, if there is no history yet.
/// Throws UserError, with the file untouched, if it is damaged or from a newer version.
bool read_history(const fs::path& path, const std::function<void(History&)>& read);

/// As read_history(), but having no history is a UserError too.
void require_history(const fs::path& path, const std::function<void(History&)>& read);

/// Calls `update` in one transaction, on a history that is created if need be. Waits for other
/// writers. If anything throws, the file stays as it was.
void update_history(const fs::path& path, const std::function<void(History&)>& update);

}  // namespace paretest
