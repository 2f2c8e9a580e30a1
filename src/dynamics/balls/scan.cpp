#include "dynamics/balls/scan.hpp"

#include <cstdlib>

namespace carom::detail {
namespace {

template <int Dimension> ScanResult scan(const ScanQuery& query) {
  ScanResult result;
  for (Index k = 0; k < query.count; ++k) {
    const Flight& other = query.flights[query.neighbours[k]];
    const Vector offset = query.periods->shortest(other.position_at(query.now) - query.position);
    const double radii = other.radius + query.radius;
    if (length_squared(offset) <= square(radii + query.touch)) {
      ++result.touching;
      continue;
    }
    const double wait = wait_for_hit<Dimension>(offset, other.velocity() - query.velocity, radii, query.graze);
    if (wait < result.wait) {
      result.wait = wait;
      result.partner = query.neighbours[k];
    }
  }
  return result;
}

} // namespace

Scan plain_scan(int dimension) { return dimension == 2 ? scan<2> : scan<3>; }

Scan best_scan(int dimension) {
  const Scan vector = vector_scan(dimension);
  const bool forbidden = std::getenv("CAROM_NO_SIMD") != nullptr; // NOLINT(concurrency-mt-unsafe): only read
  return vector == nullptr || forbidden ? plain_scan(dimension) : vector;
}

} // namespace carom::detail
