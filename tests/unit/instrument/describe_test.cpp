#include <gtest/gtest.h>

#include "instrument/keys.h"
#include "instrument/sample.h"

namespace paretest::instrument {
namespace {

/// The table of a file without COMDAT groups.
class Described {
 public:
  explicit Described(std::string_view body, std::string_view rest = "") {
    const std::string text = sample_file(body, rest);
    const Assembly assembly = parse_assembly(text, sample_origin().roots());
    const Description description = describe(assembly, find_blocks(assembly), sample_origin());
    section_.append(8, '\0') += chunk_after_address(1, description.chunks[0].records.bytes());
    table_ = read_table(section_);
  }

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const Definition& function() const { return table_.definitions.at(0); }

  /// "3 4|5" for two blocks.
  [[nodiscard]] std::string lines() const {
    std::string text;
    std::vector<LineRecord> records;
    for (ByteReader in(function().lines); !in.done(); text.back() = '|') {
      read_lines(in, records);
      for (const LineRecord& record : records) text += std::to_string(record.line) + " ";
    }
    return text;
  }

 private:
  std::string section_;
  Table table_;
};

Digest content(std::string_view body, std::string_view rest = "") {
  return Described(body, rest).function().content;
}

TEST(Describe, CountsInstructionsAndNamesCalls) {
  const Described described(
      "rep|stosq|call g@PLT|call *%rax|#APP|nop; nop|#NO_APP|"
      "jmp *h@GOTPCREL(%rip)");
  const std::vector<BlockRecord> blocks = read_blocks(described.function());
  ASSERT_EQ(blocks.size(), 3U);
  EXPECT_EQ(blocks[0].instructions, 2U);
  EXPECT_EQ(blocks[2].instructions, 3U);
  EXPECT_EQ(blocks[1].exit, BlockRecord::indirect_call);
  const KeyList callees = described.function().callees;
  EXPECT_EQ(callees[blocks[0].exit - BlockRecord::first_callee], global_key("g"));
  EXPECT_EQ(callees[blocks[2].exit - BlockRecord::first_callee], global_key("h"));
}

TEST(Describe, ABlockHasTheLinesOnItsWay) {
  const Described described(
      ".loc 1 3|nop|.loc 1 4|call g|nop|.loc 1 5|.L1:|.loc 1 6|je .L1|"
      ".loc 1 7|.L2:|.loc 1 0|.loc 1 8|jmp .L2");
  EXPECT_EQ(described.lines(), "3 4|4 5|6|8|");
  EXPECT_EQ(described.table().units.at(0).source, "<source>/a.cpp");
}

TEST(Describe, LabelsAndConstantsCountByPlaceAndContent) {
  const std::string strings =
      ".section .rodata|.LC0:|.string \"a\"|.LC1:|.string \"b\"|"
      ".LC2:|.ascii \"\\141\"|.string \"\"";
  const Digest base = content(".L1:|movl $.LC0, %edi|.L2:|jne .L1|jne .L2", strings);
  EXPECT_EQ(base,
            content(".loc 1 9|.L8:|movl $.LC2, %edi # x|.LVL3:|.L4:|jne .L8|jne .L4", strings));
  EXPECT_NE(base, content(".L1:|movl $.LC1, %edi|.L2:|jne .L1|jne .L2", strings));
  EXPECT_NE(base, content(".L1:|movl $.LC0, %edi|.L2:|jne .L2|jne .L1", strings));
}

TEST(Describe, EqualNamedConstantsAreToldApart) {
  const std::string tags = ".section .rodata|one:|.byte 0|two:|.byte 0";
  EXPECT_NE(content("movl $one, %eax", tags), content("movl $two, %eax", tags));
}

TEST(Describe, InlineAssemblyCountsInFull) {
  EXPECT_NE(content("#APP|.byte 1|#NO_APP"), content("#APP|.byte 2|#NO_APP"));
  EXPECT_NE(content("#APP|a: nop; b: jmp a|#NO_APP"), content("#APP|a: nop; b: jmp b|#NO_APP"));
}

TEST(Describe, OnlyANumberThatIsNothingButALineIsLeftOut) {
  const auto number_counts = [](const std::string& after) {
    return content("movl $10, %edx|" + after) != content("movl $11, %edx|" + after);
  };
  EXPECT_FALSE(number_counts("movq %rax, %rdi|call __assert_fail@PLT"));
  EXPECT_FALSE(number_counts("jmp .L1|ret|.L1:|call __assert_fail"));
  EXPECT_TRUE(number_counts("call other"));
  EXPECT_TRUE(number_counts("movb %dl, (%rax)|call __assert_fail"));
  EXPECT_TRUE(number_counts("divl %ecx|call __assert_fail"));
  EXPECT_TRUE(number_counts("je other|call __assert_fail"));
  EXPECT_TRUE(
      number_counts("call _ZN7testing8internal12AssertHelperC1ENS_14TestPartResult4TypeEPKciS5_"));
}

TEST(Describe, ALocalVariableThatIsOnlyLoadedIsAConstant) {
  const auto kind = [](std::string_view body, const std::string& rest = "") {
    return Described(body, ".data|v:|.long 1|" + rest).table().definitions.at(1).kind;
  };
  EXPECT_EQ(kind("movl v(%rip), %eax|cmpl $-1, 4+v(%rip)"), Kind::constant);
  for (const char* use : {"movl %eax, v(%rip)", "addl $1, v(%rip)", "leaq v(%rip), %rax",
                          "movl $v, %eax", "movq $v, w(%rip)", "movq v@GOTPCREL(%rip), %rax",
                          "xchgl v(%rip), %eax", "#APP|movl v(%rip), %eax|#NO_APP"}) {
    EXPECT_EQ(kind(use), Kind::variable) << use;
  }
  EXPECT_EQ(kind("ret", ".globl v"), Kind::variable);
  EXPECT_EQ(kind("ret", "p:|.quad v"), Kind::variable);
}

TEST(Describe, ATableThatUnoptimisedGccOnlyIndexesIsAConstant) {
  const auto kind = [](const std::string& use, const std::string& options = "-g") {
    const std::string rest =
        ".data|v:|.long 1|.section .debug_str,\"MS\",@progbits,1|.string\t\"GNU C17 " + options +
        '"';
    const std::string body = "movq %rsp, %rbp|leaq v(%rip), %rdx|" + use + "|leave|ret";
    return Described(body, rest).table().definitions.at(1).kind;
  };
  const std::string load = "movzbl (%rax,%rdx), %eax|";
  EXPECT_EQ(kind(load + "testb %al, %al|jne .L2|call g|.L2:|movl $1, %edx"), Kind::constant);
  EXPECT_EQ(kind("addq %rdx, %rax|addq $4, %rax|movsd (%rax), %xmm0", "-g -O0"), Kind::constant);
  EXPECT_EQ(kind(load, "-g -O2"), Kind::variable);
  for (const std::string& use :
       {load + "movl %eax, (%rdx)", load + "jne .L2|call g|.L2:|addl $1, 4(%rdx)",
        load + "movq %rdx, -8(%rbp)", load + "movq %rdx, %rdi|call g", load + "movq %rdx, %rbx",
        load + "pushq %rdx", load + "jmp *%rax", load + "#APP|nop|#NO_APP",
        load + "xchgq %rdx, %rax", load + "leaq 4(%rdx), %rax", load + "movq %rdx, %rdi|rep stosq",
        std::string("call g"), std::string("movl $0, %edx")}) {
    EXPECT_EQ(kind(use), Kind::variable) << use;
  }
}

TEST(Keys, LeaveOutTheNumbersThatCountUpThroughAFile) {
  EXPECT_EQ(stable_name("_ZL1fi.isra.3.constprop.12"), "_ZL1fi.isra.constprop");
  EXPECT_EQ(stable_name("_ZZ1fiENK3$_9clEi"), stable_name("_ZZ1fiENK4$_10clEi"));
  EXPECT_EQ(stable_name("_GLOBAL__sub_I_first"), stable_name("_GLOBAL__sub_I_second"));
  EXPECT_NE(stable_name("_ZL2f1v"), stable_name("_ZL2f2v"));
  const std::string statics = ".local n.0|.comm n.0,4,4|.local n.1|.comm n.1,4,4";
  EXPECT_NE(content("incl n.0(%rip)", statics), content("incl n.1(%rip)", statics));
}

TEST(Syntax, QuotingKeepsEveryByte) {
  std::string bytes;
  for (int value = 0; value < 256; ++value) bytes += {static_cast<char>(value), '7'};
  std::string quoted;
  append_quoted(quoted, bytes);
  std::string_view rest = quoted;
  std::string read;
  ASSERT_TRUE(take_string(rest, read));
  EXPECT_EQ(read, bytes);
  EXPECT_EQ(quoted.find('\n'), std::string::npos);
}

}  // namespace
}  // namespace paretest::instrument
