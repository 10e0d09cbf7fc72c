#include "instrument/assembler.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

#include "instrument/rewrite.h"
#include "instrument/section_names.h"
#include "instrument/syntax.h"
#include "support/process.h"

namespace paretest::instrument {
namespace {

using Words = std::vector<std::string>;

/// A file in memory that child processes inherit.
int memory_file(std::string_view bytes) {
  const int descriptor = memfd_create("paretest", 0);
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written <= 0) throw std::runtime_error("cannot hold the assembly in memory");
    bytes.remove_prefix(written);
  }
  lseek(descriptor, 0, SEEK_SET);
  return descriptor;
}

std::string path_of(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// Runs `command` on `files`. Shows what it printed only if it succeeds.
bool run(Words command, const Words& files) {
  constexpr int day_s = 24 * 60 * 60;
  command.append_range(files);
  const ProcessResult result = run_process({.command = command, .timeout_s = day_s});
  if (result.succeeded) {
    std::fwrite(result.output.data(), 1, result.output.size(), stdout);
    std::fwrite(result.errors.data(), 1, result.errors.size(), stderr);
  }
  return result.succeeded;
}

/// The clang that started the pass, or nothing. Without Paretest it would have used an assembler of
/// its own, which knows some things that the GNU assembler does not.
std::string calling_clang() {
  std::error_code unknown;
  const fs::path parent = fs::read_symlink("/proc/" + std::to_string(getppid()) + "/exe", unknown);
  return parent.filename().native().starts_with("clang") ? parent.native() : "";
}

/// The real assembler with the options of `call`.
Words assembler_command(const std::string& assembler, const AssemblerCall& call, bool for_clang) {
  Words command = {assembler};
  command.append_range(call.options);
  if (for_clang) command.emplace_back("--no-warn");
  return command;
}

/// Runs the assembler of `clang`, if there is one, on `file`.
bool run_clang(const std::string& clang, const AssemblerCall& call, const std::string& file) {
  return !clang.empty() && call.is_64_bit &&
         run({clang, "-c", "-fintegrated-as", "-x", "assembler", "-o", call.output}, {file});
}

}  // namespace

AssemblerCall::AssemblerCall(const Words& words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word == "-" || word == "--") continue;
    (word.starts_with('-') ? options : inputs).push_back(word);
    const bool takes_value = word == "-o" || word == "-I" || word == "--defsym" || word == "--MD" ||
                             word == "--debug-prefix-map";
    if (takes_value && at + 1 < words.size()) options.push_back(words[++at]);
    if (word == "-o") output = options.back();
    only_asks |= word == "--version" || word == "--help" || word == "--target-help";
    is_64_bit &= word != "--32" && word != "--x32";
  }
}

bool assemble_with_table(const std::string& assembler, const AssemblerCall& call,
                         const Origin& origin) {
  Words files = call.inputs;
  std::string text = read_file(files.empty() ? "/dev/stdin" : files.front());
  if (files.empty()) {
    files = {path_of(memory_file(text))};
    std::freopen(files.front().c_str(), "rb", stdin);
  }
  for (std::size_t index = 1; index < files.size(); ++index) text += read_file(files[index]);

  const std::string clang = calling_clang();
  const Words command = assembler_command(assembler, call, !clang.empty());

  std::string reason = "the assembler rejects it with counters";
  try {
    if (!call.is_64_bit) throw NotUnderstood("it is not 64-bit code");
    const std::string file = path_of(memory_file(instrumented(text, origin)));
    if ((run(command, {file}) || run_clang(clang, call, file)) &&
        restore_section_names(call.output)) {
      return true;
    }
  } catch (const NotUnderstood& error) {
    reason = error.what();
  }
  const std::string record =
      unknown_unit_record(text, call.inputs.empty() ? "" : files.front(), reason, origin);
  files.push_back(path_of(memory_file(record)));
  return run(command, files) || run_clang(clang, call, path_of(memory_file(text + record)));
}

bool assemble_unchanged_for_clang(const std::string& assembler, const AssemblerCall& call) {
  const std::string clang = calling_clang();
  if (clang.empty() || call.inputs.size() != 1) return false;
  return run(assembler_command(assembler, call, true), call.inputs) ||
         run_clang(clang, call, call.inputs.front());
}

}  // namespace paretest::instrument
