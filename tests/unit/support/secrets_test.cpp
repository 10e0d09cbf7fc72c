#include "support/secrets.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace paretest {
namespace {

std::string masked(const std::string& text) {
  setenv("npm_config_authToken", "abcdefghijklmnop", 1);
  setenv("SHOP_DATABASE", "postgres://shop:open-sesame@db/shop", 1);
  setenv("SHOP_COLOUR", "mauve-ish", 1);
  setenv("SHOP_HAS_KEY", "true", 1);
  return SecretMask().apply(text);
}

TEST(SecretMask, HidesSecretsWhereverTheyStand) {
  EXPECT_EQ(masked("sent abcdefghijklmnop twice: abcdefghijklmnop"), "sent *** twice: ***");
  EXPECT_EQ(masked("cannot reach postgres://shop:open-sesame@db/shop."), "cannot reach ***.");
  EXPECT_EQ(masked("hijklmnop was cut, as was abcdefgh"), "*** was cut, as was ***");
}

TEST(SecretMask, HidesAPrintedEnvironment) {
  EXPECT_EQ(masked("SHOP_COLOUR=mauve-ish\nITS_OWN_TOKEN=x y\nend"),
            "SHOP_COLOUR=***\nITS_OWN_TOKEN=***\nend");
}

TEST(SecretMask, LeavesOrdinaryTextAlone) {
  for (const char* text : {"", "=", "mauve-ish is true", "key=3 MAX_KEY==4", "TOKEN="})
    EXPECT_EQ(masked(text), text);
}

}  // namespace
}  // namespace paretest
