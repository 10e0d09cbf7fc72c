#include "history/compression.h"

#include <zstd.h>

#include <memory>

#include "support/bytes.h"

namespace paretest {
namespace {

constexpr std::size_t largest_content = std::size_t{1} << 31;

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw MalformedBytes(ZSTD_getErrorName(result));
  return result;
}

}  // namespace

std::string compress(std::string_view bytes) {
  thread_local const std::shared_ptr<ZSTD_CCtx> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(checked(
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size())));
  return frame;
}

std::string decompress(std::string_view frame) {
  thread_local const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > largest_content) throw MalformedBytes("packed data has a bad header");
  std::string bytes(size, '\0');
  checked(ZSTD_decompressDCtx(context.get(), bytes.data(), size, frame.data(), frame.size()));
  return bytes;
}

}  // namespace paretest
