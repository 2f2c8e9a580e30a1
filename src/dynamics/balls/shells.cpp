#include "dynamics/balls/shells.hpp"

#include "numeric/portable_math.hpp"

namespace carom::detail {
namespace {

/// Of the radius.
constexpr double thinnest_share = 0.25;

/// The skin that gives a ball in a uniform gas the number of neighbours that ran fastest.
double skin_for_density(const Balls& balls, const Bounds& domain, double radius) {
  const Vector sides = domain.extent();
  const double count = balls.count();
  const double neighbours = balls.dimension == 2 ? 8 : 17;
  const double reach = balls.dimension == 2
                           ? std::sqrt(neighbours * sides.x * sides.y / (count * pi)) / 2
                           : cube_root(neighbours * 3 * sides.x * sides.y * sides.z / (4 * count * pi)) / 2;
  return std::max(reach - radius, thinnest_share * radius);
}

} // namespace

Shells::Sizing Shells::choose_sizing(const Balls& balls, const Bounds& domain) {
  std::vector<double> radii;
  radii.reserve(balls.count());
  for (const Flight& flight : balls.flights) radii.push_back(flight.radius);
  if (radii.empty()) return {.usual_radius = 1};
  const auto middle = radii.begin() + static_cast<std::ptrdiff_t>(radii.size() / 2);
  std::nth_element(radii.begin(), middle, radii.end());
  Sizing sizing;
  double largest = 0;
  for (const double radius : radii) {
    largest = std::max(largest, radius);
    if (radius <= 1.5 * *middle) sizing.usual_radius = std::max(sizing.usual_radius, radius);
  }
  sizing.first_skin = 2 * thinnest_share * sizing.usual_radius;
  if (domain.empty()) return sizing;

  // Two balls close by at most four skins while in their shells. The scan sees only the nearest
  // image, so no other may come within reach in that time.
  sizing.thickest_skin = skin_for_density(balls, domain, sizing.usual_radius);
  std::vector<Vector> images{Vector{}};
  for (int axis = 0; axis < balls.dimension; ++axis) {
    const double period = balls.periods.lengths[axis];
    if (period == 0) continue;
    double allowed = (period / 2 - 2 * largest * (1 + balls.touch)) / 4;
    if (allowed < thinnest_share * sizing.usual_radius / 2) {
      allowed = period / 12;
      for (std::size_t k = images.size(); k-- > 0;) {
        images.push_back(images[k] + axis_vector<double>(axis) * period);
        images.push_back(images[k] - axis_vector<double>(axis) * period);
      }
    }
    sizing.thickest_skin = std::min(sizing.thickest_skin, allowed);
  }
  sizing.first_skin = sizing.thickest_skin;
  sizing.further_images.assign(images.begin() + 1, images.end());
  return sizing;
}

Shells::Shells(Balls& balls, const Bounds& domain)
    : balls_(&balls), sizing_(choose_sizing(balls, domain)), many_neighbours_(balls.dimension == 2 ? 20 : 40),
      lists_(balls), grid_(balls, domain, core_of(sizing_.usual_radius) + sizing_.first_skin) {}

double Shells::thinnest_skin(Index ball) const {
  const Flight& flight = balls_->flights[ball];
  const double wanted = thinnest_share * std::min(flight.radius, sizing_.usual_radius);
  const double noise = balls_->position_noise(balls_->position(ball), taxicab_length(flight.velocity()));
  return std::max(std::min(wanted, sizing_.thickest_skin), 1000 * (noise + epsilon * flight.radius));
}

double Shells::next_skin(Index ball) {
  BallRecord& record = balls_->records[ball];
  if (record.reach == 0) return sizing_.first_skin;
  constexpr std::uint8_t long_flight = 3;
  if (record.exits_since_collision < long_flight) ++record.exits_since_collision;
  const bool roomy = record.neighbour_count <= many_neighbours_ / (record.exits_since_collision == long_flight ? 2 : 8);
  return std::min(skin_of(ball) * (roomy ? 2 : 1), sizing_.thickest_skin);
}

void Shells::renew(Index ball, std::vector<Index>& crowded) {
  BallRecord& record = balls_->records[ball];
  const Vector anchor = balls_->position(ball);
  const double core = core_of(balls_->flights[ball].radius);
  const double thinnest = thinnest_skin(ball);
  double skin = std::max(next_skin(ball), thinnest);
  const bool had_shell = record.reach > 0;
  if (had_shell) grid_.remove(ball);
  grid_.find(anchor, core + skin, found_);
  while (found_.size() > many_neighbours_ && skin > thinnest) {
    skin = std::max(skin / 2, thinnest);
    std::erase_if(found_, [&](Index other) {
      return !shells_meet(balls_->records[other], anchor, core + skin, balls_->periods);
    });
  }

  // Balls are listed exactly when their shells meet, so the old shell tells who lists this one.
  for (const Index other : lists_.of(ball)) {
    if (!shells_meet(balls_->records[other], anchor, core + skin, balls_->periods)) lists_.remove(other, ball);
  }
  lists_.clear(ball);
  for (const Index other : found_) {
    lists_.add(ball, other);
    if (had_shell && shells_meet(balls_->records[other], record.anchor, record.reach, balls_->periods)) continue;
    lists_.add(other, ball);
    if (balls_->records[other].neighbour_count == 2 * many_neighbours_ && skin_of(other) > 2 * thinnest_skin(other)) {
      crowded.push_back(other);
    }
  }
  record.anchor = anchor;
  record.reach = core + skin;
  grid_.insert(ball);
}

} // namespace carom::detail
