// The assembler pass. A compiler runs it as `as`, because -B names its folder. It instruments the
// compiler's output and hands that to the real assembler.
//
// It must never fail a build that would have passed, so it tries in turn: the instrumented file;
// the original with a record that says why; and the real assembler on the original alone.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "instrument/assembler.h"
#include "support/text.h"

namespace paretest::instrument {
namespace {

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
    throw std::runtime_error(path.string() + " is damaged; configure the build again");
  }
  return {std::string(lines[0]), lines[1], lines[2]};
}

int become(std::string assembler, std::vector<std::string> words) {
  std::vector<char*> argv = {assembler.data()};
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv(argv[0], argv.data());
  std::fprintf(stderr, "paretest: cannot run %s: %s\n  configure the build again\n", argv[0],
               std::strerror(errno));
  return 1;
}

int run(const fs::path& program, std::vector<std::string> words) {
  const bool is_skipped = std::erase(words, skip_option) != 0;
  Settings settings;
  try {
    settings = read_settings(program);
    const AssemblerCall call(words);
    const Origin origin(settings.source_root, settings.build_root, fs::current_path());
    if (!call.only_asks && (is_skipped ? assemble_unchanged_for_clang(settings.assembler, call)
                                       : assemble_with_table(settings.assembler, call, origin))) {
      return 0;
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "paretest: assembling without counters: %s\n", error.what());
  }
  return become(settings.assembler, words);
}

}  // namespace
}  // namespace paretest::instrument

int main(int argc, char** argv) {
  return paretest::instrument::run(argv[0], {argv + 1, argv + argc});
}
