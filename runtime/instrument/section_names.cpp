#include "instrument/section_names.h"

#include <elf.h>

#include <cstring>
#include <fstream>

namespace paretest::instrument {
namespace {

constexpr std::string_view number_mark = "$paretest";
constexpr std::size_t chunks_per_name = 64;

template <class Value>
Value read_at(std::istream& file, std::uint64_t offset) {
  Value value{};
  file.seekg(offset).read(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

}  // namespace

std::string numbered_section(std::string_view name, std::size_t chunk) {
  std::string numbered(name);
  if (chunk >= chunks_per_name)
    numbered.append(number_mark) += std::to_string(chunk / chunks_per_name);
  return numbered;
}

bool restore_section_names(const fs::path& object) {
  std::fstream file(object, std::ios::in | std::ios::out | std::ios::binary);
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return false;
  const std::uint64_t index = header.e_shstrndx == SHN_XINDEX
                                  ? read_at<Elf64_Shdr>(file, header.e_shoff).sh_link
                                  : header.e_shstrndx;
  const auto section = read_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));

  std::string names(section.sh_size, '\0');
  file.seekg(section.sh_offset).read(names.data(), names.size());
  for (std::size_t at = 0; (at = names.find(number_mark, at)) != std::string::npos;) {
    names[at] = '\0';
  }
  return file.seekp(section.sh_offset).write(names.data(), names.size()).flush().good();
}

}  // namespace paretest::instrument
