#include "numeric/team.hpp"

#include <gtest/gtest.h>

namespace carom::detail {
namespace {

TEST(Team, VisitsEachItemOnceInEveryLoop) {
  for (const unsigned threads : {1U, 3U, 100U}) {
    const Team team(threads);
    std::vector<std::size_t> sums(10 * lot_size + 7, 0);
    for (int loop = 0; loop < 200; ++loop) {
      for_each_shared(sums.size(), [&](std::size_t k) { sums[k] += Team::member() < Team::most_members ? k : 0; });
    }
    for (std::size_t k = 0; k < sums.size(); ++k) ASSERT_EQ(sums[k], 200 * k) << threads;
  }
}

TEST(Team, PassesOnWhatAJobThrowsAndGoesOnWorking) {
  const Team team(3);
  const auto fail = [](std::size_t k) {
    if (k == 17) throw std::range_error("17");
  };
  EXPECT_THROW(Team::share(20, fail), std::range_error);
  std::vector<int> ones(20, 0);
  Team::share(ones.size(), [&](std::size_t k) { ++ones[k]; });
  EXPECT_EQ(ones, std::vector<int>(20, 1));
}

} // namespace
} // namespace carom::detail
