#pragma once

// Small pieces of compiler output, and what the pass makes of them.

#include <string>
#include <string_view>

#include "instrument/rewrite.h"
#include "instrument/syntax.h"

namespace paretest::instrument {

inline const Origin& sample_origin() {
  static const Origin origin("/project", "/project/build", "/project/build");
  return origin;
}

/// A file with one function, `f`, followed by `rest`. A '|' stands for the end of a line.
inline std::string sample_file(std::string_view body, std::string_view rest = "") {
  std::string text = ".file \"a.cpp\"|.file 1 \"/project/a.cpp\"|.globl f|.type f, @function|f:|";
  text.append(body).append("|.size f, .-f|").append(rest).append("|");
  for (char& letter : text) letter = letter == '|' ? '\n' : letter;
  return text;
}

/// Some of everything that the pass knows.
inline std::string varied_file() {
  return sample_file(
      ".cfi_startproc|.cfi_lsda 0x1b,.LLSDA0|.loc 1 3|endbr64|cmpl $1, %edi|ja .L3|setl %al|"
      "leaq .L4(%rip), %rdx|notrack jmp *%rax|.section .rodata|.L4:|.long .L5-.L4|.text|.L5:|"
      "#APP|1: jmp .L3; .pushsection .data|.long 1b|.popsection|#NO_APP|.loc 1 4|"
      "data16 leaq t@tlsgd(%rip), %rdi|.value 0x6666|rex64|call __tls_get_addr@PLT|.L3:|"
      "movl $7, %edx|leaq .LC0(%rip), %rsi|call __assert_fail|.cfi_endproc",
      ".section .gcc_except_table,\"a\",@progbits|.LLSDA0:|.uleb128 .L5-f|"
      ".section .rodata.str1.1,\"aMS\",@progbits,1|.LC0:|.string \"/project/caf\\303\\251\\n\"|"
      ".section .text.g,\"axG\",@progbits,g,comdat|.weak g|.type g, @function|g:|jmp f|"
      ".size g, .-g|.weak h|.set h,g|.local n|.comm n,4,4|.section set,\"aw\"|v:|.quad n+4|.text|"
      ".type _Z41__static_initialization_and_destruction_0v, @function|"
      "_Z41__static_initialization_and_destruction_0v:|movq %rsp, %rbp|.loc 1 9|"
      "leaq -8(%rbp), %rdi|jne .L9|movq %rax, a10test_info_E(%rip)|.L9:|ret|"
      ".size _Z41__static_initialization_and_destruction_0v, 1|"
      ".section .init_array.00101,\"aw\"|.quad f");
}

/// Runs the pass on any bytes. Returns false if it broke its promise: to leave the file alone, or
/// only to add to it.
inline bool only_adds_to(std::string_view text) {
  std::string result;
  try {
    result = instrumented(text, sample_origin());
  } catch (const NotUnderstood&) {
    return !unknown_unit_record(text, "a.s", "why", sample_origin()).empty();
  }
  std::size_t found = 0;
  for (const char letter : result) found += found < text.size() && letter == text[found] ? 1 : 0;
  return found == text.size();
}

}  // namespace paretest::instrument
