// Where an instrumented module keeps its counters: the contract between the assembler pass, which
// lays them out, and the recorder, which finds and reads them.
//
//   begin (page-aligned)      pad (page-aligned)
//   | counter 0, 1, 2, ...    | pad_bytes of zeros                 |
//
// Code counts with `incq %gs:counter(%rip)`. The GS base is 0 unless the program is being recorded.
// A thread whose base is k * stride counts in lane k. The recorder never sets a base above
// pad_bytes, so every lane lies within the module's own memory.

#pragma once

#include <stdint.h>

namespace paretest {
namespace counter_layout {

constexpr uint64_t counter_bytes = 8;
constexpr uint64_t page_bytes = 4096;
constexpr uint64_t pad_bytes = uint64_t{32} << 20;

/// Each instrumented module has one allocated ELF note of this name and type.
constexpr char note_name[] = "Paretest";
constexpr uint32_t note_type = 1;
constexpr int32_t format_version = 1;

/// The note's descriptor. Each offset is taken from the address of its own field.
struct NoteDescriptor {
  int32_t version;
  int32_t begin_offset;
  int32_t pad_offset;
};

}  // namespace counter_layout
}  // namespace paretest
