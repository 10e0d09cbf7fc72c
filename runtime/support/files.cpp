#include "support/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/user_error.h"

namespace paretest {
namespace {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

bool write_directly(const fs::path& path, std::string_view bytes) {
  File file(std::fopen(path.c_str(), "wbe"));
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fclose(file.release()) == 0;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  std::string bytes;
  if (file) {
    std::error_code unsized;
    if (const auto size = fs::file_size(path, unsized); !unsized) bytes.reserve(size);
    std::array<char, 1 << 16> chunk;
    while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
      bytes.append(chunk.data(), size);
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw UserError{ExitCode::bad_input,
                    fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)),
                    "check the path and its permissions"};
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  const fs::path draft = fmt::format("{}.{}.draft", path.string(), getpid());
  // A rename would replace a device or a pipe, such as /dev/stdout, with a plain file.
  const bool special = fs::is_symlink(path, ignored) || fs::is_other(path, ignored);
  if (special ? write_directly(path, bytes)
              : write_directly(draft, bytes) && std::rename(draft.c_str(), path.c_str()) == 0) {
    return;
  }
  const std::string cause = fmt::format("cannot write {}: {}", path.string(), std::strerror(errno));
  fs::remove(draft, ignored);
  throw UserError{ExitCode::bad_input, cause,
                  "check that its folder exists, is writable and has free space"};
}

}  // namespace paretest
