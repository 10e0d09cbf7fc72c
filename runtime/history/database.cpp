#include "history/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <span>

#include "history/schema.h"
#include "history/sqlite.h"
#include "support/bytes.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr int lock_wait_ms = 120'000;
constexpr int large_pages = 2000;
// The first brings the list of free pages with it.
constexpr std::array<std::string_view, 10> state_tables = {
    "sqlite_schema", "test",       "run",      "fault",  "fault_test",
    "launch",        "test_state", "function", "object", "deal"};

UserError damaged(const fs::path& path, std::string_view detail) {
  return {
      ExitCode::bad_history,
      fmt::format("the history {} is damaged ({}), and was left untouched", path.string(), detail),
      "restore it from a copy, or move it away to start a new history"};
}

UserError explain(const fs::path& path, const SQLite::Exception& error) {
  const auto unusable = [&](const char* next_step) {
    return UserError{ExitCode::bad_history,
                     fmt::format("cannot use the history {}: {}", path.string(), error.what()),
                     next_step};
  };
  switch (error.getErrorCode()) {
    case SQLITE_BUSY:
      return unusable("close the program that holds it locked, then try again");
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return unusable("free some space on its disk; nothing in it was changed");
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
      return unusable("make it and its folder writable, or set PARETEST_DB to another file");
    default:
      return damaged(path, error.what());
  }
}

bool is_sound(History& history, Scrutiny scrutiny) {
  const auto passes = [&](std::string_view part) {
    return history.execAndGet(fmt::format("PRAGMA quick_check({})", part)).getString() == "ok";
  };
  if (scrutiny == Scrutiny::whole || !is_large(history)) return passes("1");
  return std::ranges::all_of(state_tables, passes);
}

/// The file's format, or 0 if it holds nothing yet. Throws if it must not be used.
int check_format(History& history, const fs::path& path, Scrutiny scrutiny = Scrutiny::whole) {
  const int application = history.execAndGet("PRAGMA application_id").getInt();
  const int format = history.execAndGet("PRAGMA user_version").getInt();
  if (application == 0 && history.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0) {
    return 0;
  }
  if (application != history_application_id) {
    throw UserError{
        ExitCode::bad_history,
        fmt::format("{} is some other program's database, and was left untouched", path.string()),
        "set PARETEST_DB to another file"};
  }
  if (format > history_format) {
    throw UserError{
        ExitCode::bad_history,
        fmt::format("the history {} is from a newer version of Paretest (format {}, where this "
                    "one reads up to {}), and was left untouched",
                    path.string(), format, history_format),
        "upgrade Paretest, or set PARETEST_DB to another file"};
  }
  if (format < 1) throw damaged(path, "it names no format");
  if (!is_sound(history, scrutiny)) {
    throw damaged(path, "it fails SQLite's integrity check");
  }
  return format;
}

void upgrade(History& history, int format) {
  if (format == history_format) return;
  for (const char* step : std::span(format_steps).subspan(format)) history.exec(step);
  history.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                           history_application_id, history_format));
}

/// Reading never alters a file, which may be read-only or still be in use by an older version.
void read_upgraded_copy(History& history, int format, const std::function<void(History&)>& read) {
  History copy(":memory:", SQLite::OPEN_READWRITE | SQLITE_OPEN_NOMUTEX);
  SQLite::Backup(copy, history).executeStep();
  upgrade(copy, format);
  read(copy);
}

void with_database(const fs::path& path, int flags, const std::function<void(History&)>& use) {
  try {
    History history(path.string(), flags | SQLITE_OPEN_NOMUTEX, lock_wait_ms);
    use(history);
  } catch (const SQLite::Exception& error) {
    throw explain(path, error);
  } catch (const MalformedBytes& error) {
    throw damaged(path, error.what());
  }
}

/// The default folder, .paretest, keeps itself out of git.
void create_folder(const fs::path& folder) {
  std::error_code reported_on_opening;
  fs::create_directories(folder, reported_on_opening);
  if (folder.filename() == ".paretest" && fs::is_directory(folder, reported_on_opening) &&
      !fs::exists(folder / ".gitignore", reported_on_opening)) {
    write_file(folder / ".gitignore", "*\n");
  }
}

}  // namespace

bool is_large(History& history) {
  return history.execAndGet("PRAGMA page_count").getInt() >= large_pages;
}

bool read_history(const fs::path& path, const std::function<void(History&)>& read,
                  Scrutiny scrutiny) {
  std::error_code reported_on_opening;
  if (!fs::exists(path, reported_on_opening) && !reported_on_opening) return false;
  bool found = false;
  // Write access, where it can be had, lets SQLite undo the transaction of a killed writer.
  with_database(path, SQLite::OPEN_READWRITE, [&](History& history) {
    history.exec("PRAGMA query_only = ON; BEGIN");
    const int format = check_format(history, path, scrutiny);
    found = format != 0;
    if (format == history_format) {
      read(history);
    } else if (found) {
      read_upgraded_copy(history, format, read);
    }
  });
  return found;
}

void require_history(const fs::path& path, const std::function<void(History&)>& read) {
  if (!read_history(path, read)) {
    throw UserError{ExitCode::no_history, fmt::format("no recorded runs in {}", path.string()),
                    "run ctest once to record the suite"};
  }
}

void update_history(const fs::path& path, const std::function<void(History&)>& update,
                    Scrutiny scrutiny) {
  create_folder(path.parent_path());
  with_database(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, [&](History& history) {
    history.exec("PRAGMA cache_size = -65536; BEGIN IMMEDIATE");
    upgrade(history, check_format(history, path, scrutiny));
    update(history);
    history.exec("COMMIT");
  });
}

void shrink_history(const fs::path& path) {
  with_database(path, SQLite::OPEN_READWRITE, [&](History& history) {
    if (check_format(history, path) != 0) history.exec("VACUUM");
  });
}

}  // namespace paretest
