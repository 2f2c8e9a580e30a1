#include "support/expect.hpp"

#include <carom/chaos.hpp>

#include <bitset>
#include <cmath>
#include <numeric>
#include <random>

namespace carom::test {
namespace {

static_assert(std::uniform_random_bit_generator<RandomStream>);

std::string next_bytes(RandomStream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  stream.fill(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

/// Pearson's statistic against equal counts, in standard deviations from its mean.
double unevenness(const std::vector<double>& counts) {
  const auto bins = static_cast<double>(counts.size());
  const double expected = std::accumulate(counts.begin(), counts.end(), 0.0) / bins;
  double sum = 0;
  for (const double count : counts) sum += (count - expected) * (count - expected) / expected;
  return (sum - (bins - 1)) / std::sqrt(2 * (bins - 1));
}

TEST(RandomStream, DoesNotDependOnHowItIsCutCopiedOrMoved) {
  RandomStream whole(7);
  const std::string expected = next_bytes(whole, 60'000);
  RandomStream cut(7);
  std::string bytes;
  for (std::size_t count = 0; count < 200; ++count) bytes += next_bytes(cut, count);
  const std::uint32_t word = cut();
  for (const unsigned place : {0U, 8U, 16U, 24U}) bytes += static_cast<char>(word >> place);
  RandomStream copy = cut;
  RandomStream moved = std::move(cut);
  const std::size_t rest = expected.size() - bytes.size();
  EXPECT_TRUE(bytes + next_bytes(copy, rest) == expected);
  EXPECT_TRUE(bytes + next_bytes(moved, rest) == expected);
}

TEST(RandomStream, NeighbouringSeedsAgreeInHalfOfTheirFirstBits) {
  RandomStream first(0);
  RandomStream second(1);
  double differing = 0;
  for (int i = 0; i < 1250; ++i) differing += static_cast<double>(std::bitset<32>(first() ^ second()).count());
  EXPECT_NEAR(differing, 20'000, 5 * 100);
}

TEST(RandomStream, EachOfACollisionsBytesIsUniformAndApartFromTheOthers) {
  constexpr std::size_t width = 28;
  constexpr std::size_t collisions = 50'000;
  RandomStream stream;
  const std::string bytes = next_bytes(stream, width * (collisions + 2));
  const auto at = [&](std::size_t index) { return static_cast<std::size_t>(static_cast<unsigned char>(bytes[index])); };
  for (std::size_t place = 0; place < width; ++place) {
    std::vector<double> counts(256);
    for (std::size_t i = 0; i < collisions; ++i) ++counts[at(i * width + place)];
    EXPECT_NEAR(unevenness(counts), 0, 5.5) << place;
    // With the like byte of every other word, in this collision and the next.
    for (std::size_t lag = 4; lag <= width; lag += 4) {
      std::vector<double> pairs(256);
      for (std::size_t i = place; i < collisions * width; i += width) ++pairs[at(i) / 16 * 16 + at(i + lag) / 16];
      EXPECT_NEAR(unevenness(pairs), 0, 5.5) << place << " and " << place + lag;
    }
  }
}

TEST(RandomStream, SavesAWholeFileOrNone) {
  const ScratchFolder folder;
  RandomStream stream(3);
  RandomStream copy = stream;
  stream.save(folder.path("bytes"), 70'001);
  const std::string expected = next_bytes(copy, 70'001);
  EXPECT_TRUE(folder.read("bytes") == expected);
  EXPECT_THROW(stream.save(folder.path("bytes"), 1'000'000, [](std::uint64_t) { throw Error("enough"); }), Error);
  EXPECT_TRUE(folder.read("bytes") == expected);
  EXPECT_EQ(folder.file_count(), 1U);
}

} // namespace
} // namespace carom::test
