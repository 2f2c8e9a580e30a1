// The search of one grid, in whole numbers, so that every processor finds the same.
#include "dynamics/balls/grid_level.hpp"
#include "system/compiler.hpp"

#ifdef CAROM_HAS_SSE2_CODE
#include <emmintrin.h>
#endif

namespace carom::detail {
namespace {

/// A search that spans more cells than this along an axis looks at every shell instead.
constexpr std::int64_t longest_span = 64;

/// A search's shell in the units of a line, from a cell's corner: x, z, y and minus the reach, of 16 bits each.
/// Those of the three axes are joined by OR.
using Probe = std::uint64_t;
constexpr std::array<unsigned, 4> probe_shifts{0, 32, 16, 48};

Probe probe_part(int part, int value) { return Probe{static_cast<std::uint16_t>(value)} << probe_shifts[part]; }

/// A bit for each of the line's shells that meets the probe.
unsigned meetings(const CellLine& line, Probe probe) {
#ifdef CAROM_HAS_SSE2_CODE
  // NOLINTBEGIN(portability-simd-intrinsics): the portable code follows
  const __m128i parts = _mm_set_epi64x(0, static_cast<std::int64_t>(probe));
  const auto four = [&](int half) {
    const __m128i bytes = _mm_load_si128(reinterpret_cast<const __m128i*>(&line) + half);
    const __m128i xz = _mm_sub_epi16(_mm_and_si128(bytes, _mm_set1_epi16(255)), _mm_shuffle_epi32(parts, 0));
    const __m128i yr = _mm_sub_epi16(_mm_srli_epi16(bytes, 8), _mm_shuffle_epi32(parts, 0x55));
    const __m128i signed_yr = _mm_mullo_epi16(yr, _mm_set1_epi32(-0xFFFF)); // by 1 and -1
    return _mm_add_epi32(_mm_madd_epi16(xz, xz), _mm_madd_epi16(yr, signed_yr));
  };
  const __m128i excess = _mm_packs_epi32(four(0), four(1));
  return _mm_movemask_epi8(_mm_packs_epi16(excess, excess)) & line.filled;
  // NOLINTEND(portability-simd-intrinsics)
#else
  unsigned bits = 0;
  for (Index k = 0; k < line.count(); ++k) {
    const auto squared = [&](unsigned part) {
      const int offset = static_cast<int>(line.shells[k] >> (8 * part) & 255U) -
                         static_cast<std::int16_t>(probe >> probe_shifts[part]);
      return offset * offset;
    };
    bits |= static_cast<unsigned>(squared(0) + squared(1) + squared(2) < squared(3)) << k;
  }
  return bits;
#endif
}

/// The cells that a search visits along one axis.
template <std::int64_t Room> struct Span { // NOLINT(cppcoreguidelines-pro-type-member-init): filled before use
  std::array<std::uint64_t, Room> keys;
  std::array<Probe, Room> probes;
};

/// Takes the hits of nine lines at once, since each loop over hits ends in a missed branch.
class Sieve {
public:
  static constexpr std::size_t room = 9;

  explicit Sieve(Finds& finds) : finds_(finds) {}

  void add(const CellLine& line, Probe probe) {
    hits_ |= std::uint64_t{meetings(line, probe)} << (CellLine::room * count_);
    lines_[count_++] = &line;
    overflows_ |= line.next;
  }
  bool is_full() const { return count_ == room; }
  bool has_overflow() const { return overflows_ != 0; }

  void empty() {
    Index* out = finds_.room_for(0); // NOLINT(misc-const-correctness): the check misses the write below
    for (; hits_ != 0; hits_ &= hits_ - 1) {
      const auto bit = static_cast<unsigned>(lowest_bit(hits_));
      const unsigned line = bit * 37 >> 8U; // bit / 7
      *out++ = lines_[line]->balls[bit - CellLine::room * line];
    }
    finds_.count = out - finds_.balls.data();
    count_ = 0;
  }

private:
  Finds& finds_;
  std::array<const CellLine*, room> lines_; // NOLINT(cppcoreguidelines-pro-type-member-init): filled before use
  std::size_t count_ = 0;
  std::uint64_t hits_ = 0;
  Index overflows_ = 0;
};

[[gnu::noinline]] void search_chain(const CellLine* lines, const CellLine* line, Probe probe, Finds& finds) {
  for (;; line = &lines[line->next]) {
    Sieve sieve(finds);
    sieve.add(*line, probe);
    sieve.empty();
    if (line->next == 0) return;
  }
}

void keep_exact(const Balls& balls, const Vector& anchor, double reach, std::size_t from, Finds& finds) {
  std::size_t kept = from;
  for (std::size_t k = from; k < finds.count; ++k) {
    finds.balls[kept] = finds.balls[k];
    kept += balls.shell_meets(finds.balls[k], anchor, reach) ? 1 : 0;
  }
  finds.count = kept;
}

} // namespace

template <int Dimension>
void GridLevel::find(const Balls& balls, const Vector& anchor, double reach, Finds& finds) const {
  const std::size_t before = finds.count;
  // Offsets are off by less than a unit along each axis. The rest covers round-off.
  const double units = reach * units_per_length_ + 2.8;
  if (reach <= widest_reach_ && is_roomy_) {
    search_around<Dimension>(anchor, probe_part(3, -static_cast<int>(units)), finds);
  } else if (units > 100 * longest_span ||
             !search_widely<Dimension>(anchor, reach + widest_reach_ + balls.position_noise(anchor, 0),
                                       probe_part(3, -static_cast<int>(units)), finds)) {
    add_all(finds);
    keep_exact(balls, anchor, reach, before, finds);
    return;
  }
  if (hashed_) keep_exact(balls, anchor, reach, before, finds);
}

template <class Cells>
void GridLevel::Axis::fill(Cells& span, int index, double middle, std::int64_t first, std::int64_t count) const {
  // Rounded down, as the lines' are.
  double centre = (middle - static_cast<double>(first)) * units_per_cell + 0x1p15;
  for (std::int64_t k = 0; k < count; ++k, centre -= units_per_cell) {
    span.keys[k] = key(first + k);
    span.probes[k] = probe_part(index, static_cast<int>(centre) - 0x8000);
  }
}

/// Three cells along each axis, as nearly every search needs.
template <int Dimension> void GridLevel::search_around(const Vector& anchor, Probe reach, Finds& finds) const {
  std::array<Span<3>, Dimension> spans;
#pragma GCC unroll 3
  for (int index = 0; index < Dimension; ++index) {
    const double middle = axes_[index].in_cells(anchor[index]);
    axes_[index].fill(spans[index], index, middle, axes_[index].first_of_three(middle), 3);
  }
  const CellLine* const lines = lines_.data();
  for (int k = 0; k < (Dimension == 2 ? 1 : 3); ++k) {
    const std::uint64_t layer = Dimension == 2 ? 0 : spans.back().keys[k];
    const Probe depth = Dimension == 2 ? reach : reach | spans.back().probes[k];
    const auto line_at = [&](int i, int j) { return &lines[(layer + spans[1].keys[j] + spans[0].keys[i]) & mask_]; };
    const auto probe_at = [&](int i, int j) { return depth | spans[1].probes[j] | spans[0].probes[i]; };
    Sieve sieve(finds);
#pragma GCC unroll 9
    for (int cell = 0; cell < 9; ++cell) sieve.add(*line_at(cell % 3, cell / 3), probe_at(cell % 3, cell / 3));
    sieve.empty();
    for (int cell = 0; sieve.has_overflow() && cell < 9; ++cell) {
      const Index next = line_at(cell % 3, cell / 3)->next;
      if (next != 0) search_chain(lines, &lines[next], probe_at(cell % 3, cell / 3), finds);
    }
  }
}

/// False if it would be quicker to look at every shell.
template <int Dimension>
bool GridLevel::search_widely(const Vector& anchor, double distance, Probe reach, Finds& finds) const {
  std::array<Span<longest_span>, 3> spans;
  spans[2].keys[0] = spans[2].probes[0] = 0;
  std::array<std::int64_t, 3> counts{1, 1, 1};
  for (int index = 0; index < Dimension; ++index) {
    const Axis& axis = axes_[index];
    const double middle = axis.in_cells(anchor[index]);
    const double half = std::min(distance * axis.cells_per_length, 1e16);
    const std::int64_t first = rounded_down(std::max(middle - half, axis.lowest));
    counts[index] = rounded_down(std::min(middle + half, axis.highest)) - first + 1;
    if (counts[index] > longest_span) return false;
    axis.fill(spans[index], index, middle, first, counts[index]);
  }
  if (static_cast<std::size_t>(counts[0] * counts[1] * counts[2]) > lines_.size()) return false;
  Sieve sieve(finds);
  for (std::int64_t k = 0; k < counts[2]; ++k) {
    for (std::int64_t j = 0; j < counts[1]; ++j) {
      for (std::int64_t i = 0; i < counts[0]; ++i) {
        const CellLine& line = lines_[(spans[2].keys[k] + spans[1].keys[j] + spans[0].keys[i]) & mask_];
        const Probe probe = reach | spans[2].probes[k] | spans[1].probes[j] | spans[0].probes[i];
        sieve.add(line, probe);
        if (sieve.is_full()) sieve.empty();
        if (line.next != 0) search_chain(lines_.data(), &lines_[line.next], probe, finds);
      }
    }
  }
  sieve.empty();
  return true;
}

template <int Dimension> void GridLevel::prefetch(const Vector& anchor) const {
  if (!is_roomy_) return;
  std::array<Span<3>, Dimension> spans;
  for (int index = 0; index < Dimension; ++index) {
    const double middle = axes_[index].in_cells(anchor[index]);
    axes_[index].fill(spans[index], index, middle, axes_[index].first_of_three(middle), 3);
  }
#pragma GCC unroll 27
  for (int cell = 0; cell < (Dimension == 2 ? 9 : 27); ++cell) {
    const std::uint64_t layer = Dimension == 2 ? 0 : spans.back().keys[cell / 9];
    fetch_early(&lines_[(layer + spans[1].keys[cell / 3 % 3] + spans[0].keys[cell % 3]) & mask_]);
  }
}

template void GridLevel::find<2>(const Balls&, const Vector&, double, Finds&) const;
template void GridLevel::find<3>(const Balls&, const Vector&, double, Finds&) const;
template void GridLevel::prefetch<2>(const Vector&) const;
template void GridLevel::prefetch<3>(const Vector&) const;

} // namespace carom::detail
