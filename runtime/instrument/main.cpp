// The assembler pass. A compiler runs it as `as`, because -B names its folder. It instruments the
// compiler's output and hands that to the real assembler.
//
// It must never fail a build that would have passed, so it tries in turn: the instrumented file;
// the original with a record that says why; and the real assembler on the original alone.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <optional>

#include "instrument/rewrite.h"
#include "instrument/syntax.h"
#include "support/process.h"
#include "support/text.h"

namespace paretest::instrument {
namespace {

using Words = std::vector<std::string>;

/// With -Wa, it keeps one source of an instrumented target free of counters and tables.
constexpr std::string_view skip_option = "--paretest-skip";

/// pass.conf, which lies beside the program.
struct Settings {
  std::string assembler = "/usr/bin/as";
  fs::path source_root;
  fs::path build_root;
};

Settings read_settings(const fs::path& program) {
  const fs::path path = program.parent_path() / "pass.conf";
  const std::string text = read_file(path);
  const std::vector<std::string_view> lines = split(text, '\n');
  if (lines.size() < 3 || std::count(lines.begin(), lines.begin() + 3, "") != 0) {
    throw std::runtime_error(path.string() + " is damaged");
  }
  return {std::string(lines[0]), lines[1], lines[2]};
}

struct Arguments {
  Words options;
  Words inputs;  ///< None for standard input.
  bool only_asks = false;
  bool is_64_bit = true;
};

Arguments read_arguments(const Words& words) {
  Arguments arguments;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word == "-" || word == "--") continue;
    (word.starts_with('-') ? arguments.options : arguments.inputs).push_back(word);
    const bool takes_value = word == "-o" || word == "-I" || word == "--defsym" || word == "--MD" ||
                             word == "--debug-prefix-map";
    if (takes_value && at + 1 < words.size()) arguments.options.push_back(words[++at]);
    arguments.only_asks |= word == "--version" || word == "--help" || word == "--target-help";
    arguments.is_64_bit &= word != "--32" && word != "--x32";
  }
  return arguments;
}

/// A file in memory that child processes inherit.
int memory_file(std::string_view bytes) {
  const int descriptor = memfd_create("paretest", 0);
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written <= 0) throw std::runtime_error("out of memory");
    bytes.remove_prefix(written);
  }
  lseek(descriptor, 0, SEEK_SET);
  return descriptor;
}

std::string path_of(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// Runs `command` on more files. Shows what it printed only if it succeeds.
bool assemble(Words command, const Words& files) {
  constexpr int day_s = 24 * 60 * 60;
  command.insert(command.end(), files.begin(), files.end());
  const ProcessResult result = run_process({.command = command, .timeout_s = day_s});
  if (result.succeeded) {
    std::fwrite(result.output.data(), 1, result.output.size(), stdout);
    std::fwrite(result.errors.data(), 1, result.errors.size(), stderr);
  }
  return result.succeeded;
}

bool is_from_clang(std::string_view text) {
  const std::size_t at = text.rfind("\t.ident\t");
  return at != std::string_view::npos &&
         text.substr(at, text.find('\n', at) - at).find("clang") != std::string_view::npos;
}

/// Returns whether it made the object.
bool assemble_with_table(const Settings& settings, const Arguments& arguments) {
  Words files = arguments.inputs;
  std::string text;
  for (const std::string& file : files) text += read_file(file);
  if (files.empty()) {
    text = read_file("/dev/stdin");
    dup2(memory_file(text), STDIN_FILENO);
    files = {path_of(dup(STDIN_FILENO))};
  }
  const Origin origin{RootMarks(settings.source_root, settings.build_root), fs::current_path()};

  Words command = {settings.assembler};
  command.insert(command.end(), arguments.options.begin(), arguments.options.end());
  // clang's own assembler would not have warned of clang's spelling of prefixes.
  if (is_from_clang(text)) command.emplace_back("--no-warn");

  std::string reason = "the assembler rejects it with counters";
  try {
    if (!arguments.is_64_bit) throw NotUnderstood("it is not 64-bit code");
    if (assemble(command, {path_of(memory_file(instrumented(text, origin)))})) return true;
  } catch (const NotUnderstood& error) {
    reason = error.what();
  }
  const fs::path first_file = files.front();
  files.push_back(path_of(memory_file(unknown_unit_record(text, first_file, reason, origin))));
  return assemble(command, files);
}

int run(const fs::path& program, Words words) {
  const bool is_skipped = std::erase(words, skip_option) != 0;
  Settings settings;
  try {
    settings = read_settings(program);
    const Arguments arguments = read_arguments(words);
    if (!is_skipped && !arguments.only_asks && assemble_with_table(settings, arguments)) return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "paretest: assembling without counters: %s\n", error.what());
  }
  std::vector<char*> argv = {settings.assembler.data()};
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv(argv[0], argv.data());
  std::fprintf(stderr, "paretest: cannot run %s: %s\n  configure the build again\n", argv[0],
               std::strerror(errno));
  return 1;
}

}  // namespace
}  // namespace paretest::instrument

int main(int argc, char** argv) {
  return paretest::instrument::run(argv[0], {argv + 1, argv + argc});
}
