#pragma once

namespace paretest {

/// Asks for a heap that grows in large steps and never shrinks, so that no page is faulted in
/// twice.
///
/// Huge pages would save a fifth of a command's time when it follows another at once. But a virtual
/// machine may return idle ones to its host, and the command then takes twice as long.
void keep_freed_memory();

}  // namespace paretest
