#include <gtest/gtest.h>

#include <random>

#include "instrument/sample.h"
#include "support/text.h"

namespace paretest::instrument {
namespace {

/// The body after the pass, with "+" for an increment and "!" for one that keeps the flags.
std::string counted(std::string_view body, std::string_view rest = "") {
  const std::string text = instrumented(sample_file(body, rest), sample_origin());
  const std::size_t begin = text.find("\nf:\n") + 4;
  std::string result;
  bool is_careful = false;
  for (const auto line : split({&text[begin], text.find(".size f") - begin}, '\n')) {
    if (line.starts_with("leaq -128(%rsp)")) is_careful = true;
    if (!is_careful) result.append(line.starts_with("incq %gs:") ? "+" : line).push_back('|');
    if (line.starts_with("leaq 128(%rsp)")) result += "!|";
    if (line.starts_with("leaq 128(%rsp)")) is_careful = false;
  }
  result.pop_back();
  return result;
}

std::string refusal(const std::string& text) {
  try {
    static_cast<void>(instrumented(text, sample_origin()));
  } catch (const NotUnderstood& error) {
    return error.what();
  }
  return "";
}

TEST(Rewrite, BlocksEndAtCallsAndStartAtUsedLabels) {
  EXPECT_EQ(counted("nop|call g|nop|.LVL1:|.L7:|nop|.L2:|nop|jmp .L2"),
            "+|nop|call g|+|nop|.LVL1:|.L7:|nop|.L2:|+|nop|jmp .L2");
}

TEST(Rewrite, LandingPadsStartBlocksButTheBoundsOfCallsDoNot) {
  EXPECT_EQ(counted("nop|.LEHB0:|nop|.L3:|ret",
                    ".section .gcc_except_table,\"a\"|.LLSDA0:|.uleb128 .LEHB0-f|.uleb128 .L3-f"),
            "+|nop|.LEHB0:|nop|.L3:|+|ret");
}

TEST(Rewrite, IncrementsWaitUntilTheFlagsAreDead) {
  EXPECT_EQ(counted("je .L1|setl %al|nop|.L1:|ret"), "+|je .L1|setl %al|+|nop|.L1:|+|ret");
  EXPECT_EQ(counted("je .L1|jl .L1|.L1:|ret"), "+|je .L1|!|jl .L1|.L1:|+|ret");
}

TEST(Rewrite, FlagsLiveAcrossJumpsAndUnknownInstructions) {
  EXPECT_EQ(counted("jmp .L2|.L1:|cmovg %eax, %ebx|ret|.L2:|vfuture %zmm0|jmp .L1"),
            "+|jmp .L2|.L1:|cmovg %eax, %ebx|+|ret|.L2:|!|vfuture %zmm0|jmp .L1");
  EXPECT_EQ(counted("je .L1|jmp *%rax|.L1:|sete %al|ret", ".data|t:|.quad .L1"),
            "+|je .L1|!|jmp *%rax|.L1:|sete %al|+|ret");
}

TEST(Rewrite, OnlyACertainWriteKillsTheFlags) {
  for (const std::string keeps : {"shll %cl, %eax", "shll $32, %eax", "addsd %xmm0, %xmm1",
                                  "rep; cmpsb", "notl %eax", "roll $3, %eax", "mulx %a, %b, %c"}) {
    EXPECT_EQ(counted("je g|" + keeps + "|jl g"), "+|je g|!|" + keeps + "|jl g");
  }
  for (const std::string kills : {"shll $3, %eax", "sarq %rax", "lock; subl $1, (%rdi)",
                                  "vucomisd %xmm0, %xmm1", "adcq $0, %rax"}) {
    EXPECT_EQ(counted("je g|" + kills + "|jl g"), "+|je g|+|" + kills + "|jl g");
  }
  EXPECT_EQ(counted("je g|jb g"), "+|je g|+|jb g") << "inc keeps the carry";
}

TEST(Rewrite, TheCarefulIncrementTellsTheUnwinderOnlyOfAFrameOnTheStack) {
  const auto adjusts = [](const std::string& frame) {
    return instrumented(sample_file(frame + "|je g|jl g"), sample_origin()).contains(".cfi_adjust");
  };
  EXPECT_FALSE(adjusts(""));
  EXPECT_TRUE(adjusts(".cfi_startproc"));
  EXPECT_FALSE(adjusts(".cfi_startproc|.cfi_def_cfa_register 6"));
  EXPECT_FALSE(adjusts(".cfi_startproc|.cfi_escape 0xf,0x3,0x76,0x78,0x6"));
  EXPECT_FALSE(
      adjusts(".cfi_startproc|.cfi_def_cfa %rbp, 16|.cfi_remember_state|"
              ".cfi_def_cfa 7, 8|.cfi_restore_state"));
}

TEST(Rewrite, SequencesStayWhole) {
  EXPECT_EQ(counted("endbr64|call g|.byte 0x66|leaq t@tlsgd(%rip), %rdi|rex64|call h|ret"),
            "endbr64|+|call g|+|.byte 0x66|leaq t@tlsgd(%rip), %rdi|rex64|call h|+|ret");
  EXPECT_EQ(counted(".long 846595819|ret"), ".long 846595819|+|ret");
}

TEST(Rewrite, InlineAssemblyIsNeverEntered) {
  EXPECT_EQ(counted("#APP|1: call g; jne 1b|.Lmine: jmp .Lmine|#NO_APP|ret"),
            "+|#APP|1: call g; jne 1b|.Lmine: jmp .Lmine|#NO_APP|+|ret");
  EXPECT_EQ(counted("nop|#APP|lock|#NO_APP|incl (%rdi)|ret"),
            "+|nop|#APP|lock|#NO_APP|incl (%rdi)|ret");
}

TEST(Rewrite, LeavesAloneWhatItDoesNotUnderstand) {
  EXPECT_EQ(refusal(varied_file()), "");
  EXPECT_EQ(refusal("f:\n ret\n"), "it is written by hand");
  EXPECT_EQ(refusal(sample_file("jmp .+2")), "it has the instruction jmp .+2");
  EXPECT_EQ(refusal(sample_file("call __morestack")), "it uses __morestack");
  EXPECT_EQ(refusal(sample_file("nop|.quad 1")), "it has data among its code");
  EXPECT_EQ(refusal(sample_file(".novel")), "it uses .novel");
  EXPECT_EQ(refusal(sample_file("#APP|.macro m|#NO_APP")), "it uses .macro");
  EXPECT_EQ(refusal(sample_file("#APP|.data|#NO_APP")), "inline assembly changes the section");
  EXPECT_EQ(refusal(sample_file("#APP|.globl g|g: ret|#NO_APP")),
            "the function g starts inside another");
  EXPECT_EQ(refusal(sample_file("call a", ".set a,b|.set b,a")), "its aliases form a cycle");

  EXPECT_EQ(refusal(sample_file("ret",
                                "#APP|.pushsection .debug_gdb_scripts|.byte 1|.popsection|"
                                ".symver f,g@@V1|#NO_APP")),
            "");
}

TEST(Rewrite, SurvivesDamagedInput) {
  EXPECT_TRUE(only_adds_to(".incbin \"unended\n.file\t\"too"));
  const std::string whole = varied_file();
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text = whole;
    for (int edit = 0; edit <= round % 4; ++edit) {
      const std::string piece = whole.substr(random() % whole.size(), random() % 20);
      text.replace(random() % text.size(), random() % 20, piece);
    }
    ASSERT_TRUE(only_adds_to(text)) << text;
  }
}

}  // namespace
}  // namespace paretest::instrument
