#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "history/database.h"
#include "history/sqlite.h"

namespace paretest {

/// Bytes to bind or read as a BLOB. Those read last until the next row.
struct Blob {
  std::string_view bytes;
};

/// Any number of integers as one parameter, for `IN (SELECT value FROM json_each(?))`.
template <typename Numbers>
[[nodiscard]] std::string json_list(const Numbers& numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ","));
}

/// A prepared statement that binds and reads values in order, with their C++ types.
/// Unsigned 64-bit values keep their bits, and an empty optional is NULL.
class Query {
 public:
  Query(History& history, const char* sql) : statement_(history, sql) {}

  /// Starts the statement afresh with these parameters.
  template <typename... Values>
  Query& with(const Values&... values) {
    statement_.reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }

  /// Runs a statement that returns no rows.
  template <typename... Values>
  void run(const Values&... values) {
    with(values...).statement_.exec();
  }

  /// Reads the next row into `values`. Returns false when there is none.
  template <typename... Values>
  bool next(Values&... values) {
    if (!statement_.executeStep()) return false;
    [[maybe_unused]] int index = 0;
    (read(statement_.getColumn(index++), values), ...);
    return true;
  }

 private:
  template <typename Value>
  void bind(int index, const Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      statement_.bind(index, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_floating_point_v<Value>) {
      statement_.bind(index, value);
    } else {
      statement_.bind(index, std::string(value));
    }
  }
  template <typename Value>
  void bind(int index, const std::optional<Value>& value) {
    value ? bind(index, *value) : statement_.bind(index);
  }
  void bind(int index, const Blob& blob) {
    statement_.bind(index, blob.bytes.empty() ? "" : blob.bytes.data(),
                    static_cast<int>(blob.bytes.size()));
  }

  template <typename Value>
  static void read(const SQLite::Column& column, Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(column.getInt64());
    } else if constexpr (std::is_floating_point_v<Value>) {
      value = column.getDouble();
    } else {
      value = column.getString();
    }
  }
  template <typename Value>
  static void read(const SQLite::Column& column, std::optional<Value>& value) {
    column.isNull() ? value.reset() : read(column, value.emplace());
  }
  static void read(const SQLite::Column& column, Blob& blob) {
    const auto* bytes = static_cast<const char*>(column.getBlob());
    blob.bytes = {bytes, static_cast<std::size_t>(column.getBytes())};
  }

  SQLite::Statement statement_;
};

}  // namespace paretest
