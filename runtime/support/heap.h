#pragma once

namespace paretest {

/// Asks for a heap that grows in large steps and in huge pages, and never shrinks. In a command
/// that lasts a tenth of a second, page faults otherwise take a third of the time.
void prefer_huge_pages();

}  // namespace paretest
