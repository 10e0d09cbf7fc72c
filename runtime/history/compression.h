#pragma once

#include <string>
#include <string_view>

namespace paretest {

/// One zstd frame, with a checksum.
[[nodiscard]] std::string compress(std::string_view bytes);

/// Throws MalformedBytes if the frame is damaged.
[[nodiscard]] std::string decompress(std::string_view frame);

}  // namespace paretest
