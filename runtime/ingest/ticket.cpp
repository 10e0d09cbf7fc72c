// Each file is a version and then the fields below, in order, in ByteWriter's encoding.

#include "ingest/ticket.h"

#include <bit>
#include <tuple>

#include "support/bytes.h"

namespace paretest {
namespace {

constexpr std::uint64_t version = 1;

template <typename Value, typename Type>
concept Is = std::is_same_v<std::remove_const_t<Value>, Type>;

auto fields(Is<Identity> auto& value) {
  return std::tie(value.key, value.command, value.tag, value.executable, value.only_test);
}
auto fields(Is<TicketLaunch> auto& value) {
  return std::tie(value.name, value.identity, value.timeout_us, value.own_verdict, value.wanted);
}
auto fields(Is<Run> auto& value) {
  return std::tie(value.uid, value.configuration, value.started_us, value.commit, value.branch,
                  value.build_stamp, value.budget, value.jobs, value.tests_total,
                  value.coverage_kept, value.full_us, value.begin_us, value.listing_us, value.shard,
                  value.shard_count, value.deal);
}
auto fields(Is<Deal> auto& value) {
  return std::tie(value.digest, value.terms, value.shares);
}
auto fields(Is<Ticket> auto& value) {
  return std::tie(value.build_type, value.history, value.test_folder, value.run, value.quiet,
                  value.renumbered, value.unusual_cases, value.launches, value.declared_inputs,
                  value.observed_budget, value.left_out, value.plan_summary, value.deal);
}
auto fields(Is<Attempt> auto& value) {
  return std::tie(value.name, value.number, value.verdict, value.wall_us, value.exactly_timed,
                  value.output);
}
auto fields(Is<Verdicts> auto& value) {
  return std::tie(value.attempts, value.ended_us);
}

template <typename Value>
void put(ByteWriter& writer, const Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    writer.number(static_cast<std::uint64_t>(value));
  } else if constexpr (Is<Value, std::string>) {
    writer.text(value);
  } else if constexpr (Is<Value, std::optional<double>>) {
    writer.word(std::bit_cast<std::uint64_t>(value.value_or(-1)));
  } else if constexpr (requires { value.size(); }) {
    writer.number(value.size());
    for (const auto& item : value) put(writer, item);
  } else {
    std::apply([&](const auto&... field) { (put(writer, field), ...); }, fields(value));
  }
}

template <typename Value>
void get(ByteReader& reader, Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    value = static_cast<Value>(reader.number());
  } else if constexpr (Is<Value, std::string>) {
    value = reader.text();
  } else if constexpr (Is<Value, std::optional<double>>) {
    if (const auto share = std::bit_cast<double>(reader.word()); share >= 0) value = share;
  } else if constexpr (requires { value.size(); }) {
    value.resize(reader.count());
    for (auto& item : value) get(reader, item);
  } else {
    std::apply([&](auto&... field) { (get(reader, field), ...); }, fields(value));
  }
}

template <typename Value>
void save(const fs::path& file, const Value& value) {
  ByteWriter writer;
  writer.number(version);
  put(writer, value);
  write_file(file, writer.bytes());
}

template <typename Value>
std::optional<Value> load(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  const std::string bytes = read_file(file);
  try {
    ByteReader reader(bytes);
    if (reader.number() != version) return std::nullopt;
    Value value;
    get(reader, value);
    return value;
  } catch (const MalformedBytes&) {
    return std::nullopt;
  }
}

}  // namespace

void write_ticket(const fs::path& run_folder, const Ticket& ticket) {
  save(run_folder / "ticket", ticket);
}

void write_verdicts(const fs::path& run_folder, const Verdicts& verdicts) {
  save(run_folder / "verdicts", verdicts);
}

bool has_ticket(const fs::path& run_folder) {
  return fs::exists(run_folder / "ticket");
}

std::optional<Ticket> read_ticket(const fs::path& run_folder) {
  return load<Ticket>(run_folder / "ticket");
}

std::optional<Verdicts> read_verdicts(const fs::path& run_folder) {
  return load<Verdicts>(run_folder / "verdicts");
}

fs::file_time_type ticket_time(const fs::path& run_folder) {
  return fs::last_write_time(run_folder / "ticket");
}

}  // namespace paretest
