#include "storage/archive.hpp"

#include "carom/error.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace carom::detail {
namespace {

enum class Suit : std::uint8_t { clubs, hearts };

struct Card {
  Suit suit = Suit::clubs;
  double worth = 0;

  bool operator==(const Card&) const = default;
};
void persist(Archive& archive, Card& card) { CAROM_PERSIST_ALL(archive, card, suit, worth) }

struct Hand {
  std::string owner;
  std::vector<Card> cards;
  std::optional<Vector> place;
  std::map<std::string, std::array<int, 2>> scores;
  std::set<std::pair<int, bool>> marks;
  std::vector<std::uint32_t> numbers;

  void persist(Archive& archive) { archive(owner, cards, place, scores, marks, numbers); }
  bool operator==(const Hand&) const = default;
};

Hand a_hand(std::size_t size) {
  Hand hand{"north", std::vector<Card>(size, {Suit::hearts, 0.1}), Vector{1, 2, 3}, {{"a", {1, -2}}}, {{4, true}}, {}};
  hand.numbers.resize(size);
  std::iota(hand.numbers.begin(), hand.numbers.end(), 0U);
  return hand;
}

TEST(Archive, BytesAreLittleEndianWithNoPadding) {
  using namespace std::string_literals;
  EXPECT_EQ(to_bytes(Card{Suit::hearts, 1}, std::int16_t{-2}, std::size_t{258}, "a"s), "\1"
                                                                                       "\0\0\0\0\0\0\xf0\x3f"
                                                                                       "\xfe\xff"
                                                                                       "\2\1\0\0\0\0\0\0"
                                                                                       "\1\0\0\0\0\0\0\0a"s);
}

TEST(Archive, LoadingOverwritesWhateverWasThere) {
  for (const Hand& saved : {Hand{}, a_hand(3), a_hand(50'000)}) {
    for (Hand loaded : {Hand{}, a_hand(7)}) {
      from_bytes(to_bytes(saved), loaded);
      EXPECT_TRUE(loaded == saved);
    }
  }
}

TEST(Archive, RefusesBytesThatAreShortOrLongOrClaimTooMuch) {
  const std::string bytes = to_bytes(a_hand(3));
  Hand hand;
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(from_bytes(bytes.substr(0, size), hand), InputError);
  EXPECT_THROW(from_bytes(bytes + '\0', hand), InputError);
  EXPECT_THROW(from_bytes(to_bytes(std::uint64_t{1} << 60U, 0.0), hand.cards), InputError);
  EXPECT_THROW(from_bytes(to_bytes(std::uint64_t{8}, 0.0), hand.numbers), InputError);
}

TEST(Archive, OutlinesTheElementsOfEmptyLists) {
  std::string outline;
  std::vector<Card> cards;
  Archive::outlining(outline)(cards);
  EXPECT_EQ(outline, "[ suit, worth i8 f64 ] ");
}

} // namespace
} // namespace carom::detail
