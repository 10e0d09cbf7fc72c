#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/digest.h"
#include "support/files.h"

namespace paretest {

using FunctionIndex = std::uint32_t;
using GlobalIndex = std::uint32_t;

struct SourceLine {
  std::uint32_t file = 0;  ///< Indexes Program::files().
  std::uint32_t line = 0;
};

struct Function {
  Digest key = 0;          ///< Its identity across edits: its symbol, and its file if it is local.
  Digest fingerprint = 0;  ///< Its key, its instructions and all the data that they refer to.
  std::string_view symbol;
  std::uint32_t block_count = 0;  ///< Equal fingerprints have the same blocks in the same order.
  std::uint32_t module = 0;       ///< Indexes Program::modules(): the first that defines it.
};

/// What one counter counts.
struct Block {
  FunctionIndex function = 0;
  std::uint32_t index = 0;         ///< Within the function. Block 0 is the entry.
  std::uint32_t instructions = 0;  ///< Its own.
  std::uint32_t call_weight = 0;   ///< Estimated for its call into uninstrumented code, if any.
  bool calls_indirectly = false;   ///< It ends by calling or jumping through a pointer.
};

/// A writable variable that instrumented code defines.
struct Global {
  Digest key = 0;  ///< Its identity across edits, as for a function.
  std::string_view symbol;
  bool is_guard = false;  ///< Says whether a static has been initialised.
  bool is_thread_local = false;
  /// Belongs to GoogleTest's registration or to the C++ runtime (test_info_, std::__ioinit), so
  /// it carries no state from one piece of the user's code to another.
  bool is_bookkeeping = false;
};

enum class TypeKind : std::uint8_t {
  leads_only_to_const,  ///< It holds no pointer, reference or smart pointer to what is not const.
  frozen,               ///< That, and const itself: it cannot change once it is initialised.
  number,               ///< A number, flag or enumerator, atomic or not, or an array of them.
};

/// A file that the pass saw and left alone. Nothing counts the execution of its code.
struct UnknownUnit {
  std::string source;  ///< Portable, where the file names it.
  std::string reason;
  Digest digest = 0;  ///< Of its assembly.
};

/// One linked file. Code that never went through the pass, such as a prebuilt static library, is
/// in no table and no digest here: only the inputs of the link tell when it changes.
struct Module {
  fs::path path;
  bool has_counters = false;  ///< It was linked from instrumented objects.
  bool has_tables = false;    ///< With counters but no tables, nothing is known about its code.
  std::vector<std::string> needed;     ///< DT_NEEDED, in order.
  std::vector<std::string> run_paths;  ///< DT_RUNPATH or DT_RPATH, split, with $ORIGIN as written.
  std::vector<UnknownUnit> unknown_units;
};

class ModuleFile;

/// Keeps each file that has been read, for programs that share a library. Several threads may
/// construct programs from one cache at once.
class ModuleCache {
 public:
  /// Throws UserError if the file cannot be read, is not ELF or has damaged tables.
  [[nodiscard]] std::shared_ptr<const ModuleFile> read(const fs::path& path);

  /// What the file says of itself. Throws as read() does.
  [[nodiscard]] const Module& describe(const fs::path& path);

 private:
  std::mutex mutex_;
  std::map<fs::path, std::shared_ptr<const ModuleFile>> files_;
};

/// The instrumented code of one process: an executable and the libraries that it loads.
///
/// All the definitions of one key (a weak and a strong one, or a template's copy in each module)
/// are one function, whose blocks are those of each definition in turn. Views and spans last as
/// long as the program. Some answers are worked out on first use, so it is not thread-safe, and
/// they throw MalformedBytes if that part of a table is damaged.
class Program {
 public:
  /// Reads `modules`: the executable first, then libraries in the order of symbol lookup. They
  /// need not be instrumented. Throws as ModuleCache::read() does.
  Program(std::span<const fs::path> modules, ModuleCache& cache);
  Program(Program&& other) noexcept;
  Program& operator=(Program&& other) noexcept;
  ~Program();

  [[nodiscard]] std::span<const Module> modules() const;

  [[nodiscard]] std::span<const Function> functions() const;
  [[nodiscard]] std::optional<FunctionIndex> find_fingerprint(Digest fingerprint) const;
  [[nodiscard]] std::optional<FunctionIndex> find_key(Digest key) const;
  /// The function with this external symbol, such as "main".
  [[nodiscard]] std::optional<FunctionIndex> find_symbol(std::string_view symbol) const;

  /// The block of a counter, or nothing if no table describes it. `module` is a position in the
  /// list that the program was read from.
  [[nodiscard]] std::optional<Block> block_at(std::size_t module, std::size_t counter) const;

  /// Frees what block_at() and has_type() have worked out, but for what libraries share.
  void forget_counters();

  /// A digest of each block and where it leads, as instrument::read_flow() takes them. Empty for a
  /// function that can only be compared as a whole.
  [[nodiscard]] std::string flow(FunctionIndex function) const;

  [[nodiscard]] std::span<const SourceLine> lines(FunctionIndex function,
                                                  std::uint32_t block) const;
  [[nodiscard]] std::optional<SourceLine> first_line(FunctionIndex function) const;
  /// Portable paths, as Build::portable() writes them.
  [[nodiscard]] std::span<const std::string> files() const;
  /// The portable path of the source file that the function was compiled from.
  [[nodiscard]] std::string_view unit(FunctionIndex function) const;

  /// The instrumented functions that it calls or jumps to by name.
  [[nodiscard]] std::vector<FunctionIndex> callees(FunctionIndex function) const;
  /// The symbols that it calls or jumps to, and that no table of the program describes.
  [[nodiscard]] std::vector<std::string_view> external_callees(FunctionIndex function) const;
  /// The other symbols that it uses and that no table describes: data, and functions' addresses.
  [[nodiscard]] std::vector<std::string_view> external_references(FunctionIndex function) const;
  /// The instrumented functions whose address its instructions take, as for atexit.
  [[nodiscard]] std::vector<FunctionIndex> addressed_functions(FunctionIndex function) const;
  /// Whether it calls or jumps through a pointer, as a virtual call does.
  [[nodiscard]] bool calls_indirectly(FunctionIndex function) const;
  /// The blocks that end by doing so.
  [[nodiscard]] std::vector<std::uint32_t> indirect_calls(FunctionIndex function) const;

  [[nodiscard]] std::span<const Global> globals() const;
  /// The writable globals that it refers to, directly or through data. Ascending.
  [[nodiscard]] std::span<const GlobalIndex> globals_of(FunctionIndex function) const;
  /// Whether debug information shows that the variable's type is of this kind.
  [[nodiscard]] bool has_type(GlobalIndex global, TypeKind kind) const;

  /// The functions of .init_array and of .fini_array: module by module, each in its array's order.
  ///
  /// A global's digest, and so the fingerprint of each function that refers to it, covers the
  /// direct-call trees of the initialisers that refer to it, with their order. Bookkeeping aside.
  [[nodiscard]] std::span<const FunctionIndex> initialisers() const;
  [[nodiscard]] std::span<const FunctionIndex> finalisers() const;

  /// Differs whenever anything in the tables that could alter the program's behaviour does:
  /// fingerprints, data, initialisers, unknown units and needed libraries.
  [[nodiscard]] Digest digest() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether the compiler made this function to initialise a file's globals.
[[nodiscard]] bool is_generated_initialiser(std::string_view symbol);

/// A symbol as people write it.
[[nodiscard]] std::string demangle(std::string_view symbol);

}  // namespace paretest
