#include "support/expect.hpp"
#include "system/system.hpp"
#include "system/wide_integer.hpp"

#include <random>

namespace carom::test {
namespace {

TEST(FileNames, AreUtf8OnEverySystem) {
  EXPECT_EQ(detail::os::path_of("é球🎱.json"), std::filesystem::path(u8"é球🎱.json"));
  EXPECT_EQ(detail::os::name_of(u8"é球🎱.json"), "é球🎱.json");
  EXPECT_EQ(detail::os::name_of(detail::os::path_of("")), "");
  EXPECT_TRUE(detail::os::name_of(detail::os::path_of("caf\xE9.json")).ends_with(".json"));
}

TEST(PlainWideInteger, RoundsOnceToTheNearestDouble) {
  using Wide = detail::PlainWideInteger;
  const Wide large = Wide(1LL << 50) * Wide(1LL << 50);
  const Wide tie = large + Wide(1LL << 47);
  EXPECT_EQ(static_cast<double>(tie), 0x1p100);
  EXPECT_EQ(static_cast<double>(tie + Wide(1)), 0x1p100 + 0x1p48);
  EXPECT_EQ(static_cast<double>(Wide(-1) - tie), -0x1p100 - 0x1p48);
  EXPECT_EQ(static_cast<double>(tie - large - Wide(1)), 0x1p47 - 1);
}

TEST(PlainWideInteger, AgreesWithTheCompilersOwn) {
  std::mt19937_64 bits(1); // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int trial = 0; trial < 10'000; ++trial) {
    std::array<std::int64_t, 5> factors{};
    for (std::int64_t& factor : factors) {
      factor = static_cast<std::int64_t>(bits());
      factor >>= 22 + static_cast<int>(bits() % 42);
    }
    const auto results = [&]<class Wide>(Wide /*kind*/) {
      const Wide volume = Wide{factors[0]} * Wide{factors[1]} * Wide{factors[2]};
      const Wide area = Wide{factors[3]} * Wide{factors[4]};
      return std::tuple(static_cast<double>(volume + area), static_cast<double>(area - volume), volume > area);
    };
    ASSERT_EQ(results(detail::PlainWideInteger{}), results(detail::WideInteger{})) << trial;
  }
}

} // namespace
} // namespace carom::test
