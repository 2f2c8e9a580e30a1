// Two neighbours at a time, with no branch. Every 64-bit ARM processor has these instructions.
#include "dynamics/balls/scan.hpp"
#include "system/compiler.hpp"

#ifdef CAROM_HAS_NEON_CODE
#include <arm_neon.h>
#endif

namespace carom::detail {

#ifdef CAROM_HAS_NEON_CODE
namespace {

struct TwoFlights {
  using Lanes = float64x2_t;
  std::array<const Flight*, 2> two;

  std::array<Lanes, 2> load_pair(double Flight::* member) const {
    const float64x2_t first = vld1q_f64(&(two[0]->*member));
    const float64x2_t second = vld1q_f64(&(two[1]->*member));
    return {vzip1q_f64(first, second), vzip2q_f64(first, second)};
  }

  static void round(Lanes& values) { values = vrndnq_f64(values); }
  static void take_root(Lanes& values) { values = vsqrtq_f64(values); }
};

template <int Dimension, bool Falls>
ScanResult scan_neon(const Balls& balls, Index ball, std::span<const Index> neighbours, Slack slack) {
  if (neighbours.empty()) return {};
  const Flight* const flights = balls.flights.data();
  const ScannedBall<Falls> own(balls, ball);
  float64x2_t best_wait = vdupq_n_f64(infinity);
  uint64x2_t place{0, 1};
  uint64x2_t best_place = vdupq_n_u64(0);
  uint64x2_t touching = vdupq_n_u64(0);
  const Index* const end = neighbours.data() + neighbours.size();
  for (const Index* two = neighbours.data(); two != end && !is_padding(two, ball); two += 2, place += 2) {
    const GroupPass<TwoFlights, Dimension, Falls> pass(balls, own, {{flights + two[0], flights + two[1]}}, slack.touch);
    const uint64x2_t touches = vcleq_f64(pass.distance_squared, pass.touch_squared);
    const uint64x2_t hits = vcltzq_f64(pass.closing) & vcgtq_f64(pass.discriminant, slack.graze * pass.speed_squared);
    const uint64x2_t is_best = hits & ~touches & vcltq_f64(pass.wait, best_wait);
    best_wait = vbslq_f64(is_best, pass.wait, best_wait);
    best_place = vbslq_u64(is_best, place, best_place);
    // A lane that is true is all ones, which is minus one.
    touching -= touches & ~vceqq_u64(vmovl_u32(vld1_u32(two)), vdupq_n_u64(ball));
  }
  // Of equal waits the first in the list wins, as in the plain scan.
  const int lane = std::pair(best_wait[1], best_place[1]) < std::pair(best_wait[0], best_place[0]) ? 1 : 0;
  return {best_wait[lane], neighbours[best_place[lane]], static_cast<Index>(vaddvq_u64(touching))};
}

} // namespace

Scan neon_scan(int dimension, bool falls) {
  if (falls) return dimension == 2 ? scan_neon<2, true> : scan_neon<3, true>;
  return dimension == 2 ? scan_neon<2, false> : scan_neon<3, false>;
}
#else
Scan neon_scan(int /*dimension*/, bool /*falls*/) { return nullptr; }
#endif

} // namespace carom::detail
