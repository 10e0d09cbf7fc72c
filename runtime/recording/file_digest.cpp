#include "recording/file_digest.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <vector>

namespace paretest {
namespace {

Digest bytes_digest(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  Digest digest = digest_of(stream ? "file" : "unreadable");
  std::array<char, 1 << 16> chunk;
  while (stream.read(chunk.data(), chunk.size()).gcount() > 0) {
    digest = digest_of({chunk.data(), static_cast<std::size_t>(stream.gcount())}, digest);
  }
  return digest;
}

/// Ascending. The default history folder is left out, since every run alters it.
std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    std::string name = entry->path().filename();
    if (name != ".paretest") names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

/// `around` holds the folders being read, so that a link back to one of them ends the descent.
Digest tree_digest(const fs::path& path, std::vector<fs::path>& around) {
  Digest digest = content_digest(path);
  std::error_code error;
  if (!fs::is_directory(path, error)) return digest;
  const fs::path folder = fs::canonical(path, error);
  if (std::ranges::contains(around, folder)) return digest;
  around.push_back(folder);
  for (const std::string& name : names_in(path)) {
    digest = combine(digest, tree_digest(path / name, around));
  }
  around.pop_back();
  return digest;
}

std::int64_t nanoseconds(const timespec& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

Digest presence_digest(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::exists(status)) return digest_of("absent");
  if (fs::is_directory(status)) return digest_of("folder");
  return digest_of(fs::is_regular_file(status) ? "file" : "special");
}

Digest content_digest(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_regular_file(status)) {
    const bool is_executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    return is_executable ? digest_of("executable", bytes_digest(path)) : bytes_digest(path);
  }
  Digest digest = presence_digest(path);
  if (fs::is_directory(status)) {
    for (const std::string& name : names_in(path)) digest = digest_of(name, digest);
  }
  return digest;
}

Digest tree_digest(const fs::path& path) {
  std::vector<fs::path> around;
  return tree_digest(path, around);
}

std::optional<FileTimes> file_times(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileTimes{nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
}

}  // namespace paretest
