#include "dynamics/balls/shells.hpp"

#include "numeric/limits.hpp"
#include "numeric/portable_math.hpp"
#include "system/compiler.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Of the radius.
constexpr double thinnest_share = 0.25;

/// The skin that gives a ball in a uniform gas the number of neighbours that ran fastest.
double skin_for_density(const Balls& balls, const Bounds& domain, double radius) {
  const Vector sides = domain.extent();
  const double count = balls.count();
  const double neighbours = balls.dimension == 2 ? 9 : 16;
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
  // Only the images next to a sheared domain are looked at.
  if (balls.shear.acts()) sizing.thickest_skin = std::min(sizing.thickest_skin, balls.shear.height / 12);
  sizing.first_skin = sizing.thickest_skin;
  sizing.further_images.assign(images.begin() + 1, images.end());
  return sizing;
}

Shells::Shells(Balls& balls, const Bounds& domain)
    : balls_(&balls), sizing_(choose_sizing(balls, domain)), lists_(balls.count(), balls.dimension),
      grid_(balls, domain, balls.core_of(sizing_.usual_radius) + sizing_.first_skin) {
  marks_.reserve(with_headroom(balls.count()));
  marks_.resize(balls.count());
}

bool Shells::holds(double radius) const {
  const Vector& periods = balls_->periods.lengths;
  for (int axis = 0; axis < balls_->dimension; ++axis) {
    const bool has_images = std::any_of(further_images().begin(), further_images().end(),
                                        [&](const Vector& shift) { return shift[axis] != 0; });
    if (periods[axis] > 0 && !has_images &&
        sizing_.thickest_skin > (periods[axis] / 2 - 2 * radius * (1 + balls_->touch)) / 4)
      return false;
  }
  return true;
}

void Shells::fit_to_count() {
  lists_.set_count(balls_->count());
  marks_.resize(balls_->count());
}

void Shells::file(Index ball) {
  const Vector& anchor = balls_->records[ball].anchor;
  const bool flat = balls_->dimension == 2;
  const std::span<Index> found =
      flat ? grid_.find<2>(anchor, balls_->reach(ball)) : grid_.find<3>(anchor, balls_->reach(ball));
  (grid_.*(flat ? &ShellGrid::insert<2> : &ShellGrid::insert<3>))(ball);
  std::vector<Index> crowded;
  relink(ball, {}, found, crowded);
}

void Shells::unfile(Index ball) {
  (grid_.*(balls_->dimension == 2 ? &ShellGrid::remove<2> : &ShellGrid::remove<3>))(ball);
  for (const Index other : lists_.of(ball)) lists_.remove(other, ball);
  const std::array<Index, Finds::slack> readable{};
  lists_.assign(ball, std::span(readable).first(0));
}

void Shells::add_near(const Bounds& region, std::vector<Index>& found) const {
  const double radius = length(region.extent()) / 2;
  if (!(radius < infinity)) {
    for (Index ball = 0; ball < balls_->count(); ++ball) {
      if (Bounds::around(balls_->records[ball].anchor, 2 * balls_->reach(ball)).meets(region)) found.push_back(ball);
    }
    return;
  }
  Finds finds;
  const Vector centre = balls_->periods.shortest(region.centre() - grid_.centre()) + grid_.centre();
  const double reach = radius + balls_->largest_radius / 8;
  const std::span<Index> near =
      balls_->dimension == 2 ? grid_.find<2>(centre, reach, finds) : grid_.find<3>(centre, reach, finds);
  found.insert(found.end(), near.begin(), near.end());
}

bool Shells::is_sound(const Bounds& domain) const {
  constexpr std::size_t most_images = 26;
  const auto is_image = [this](const Vector& shift) {
    return taxicab_length(shift) > 0 && taxicab_length(shift) <= 3 * balls_->longest_period;
  };
  const bool is_sized = sizing_.usual_radius > 0 && sizing_.usual_radius < infinity && sizing_.first_skin > 0 &&
                        sizing_.first_skin < infinity && sizing_.thickest_skin >= sizing_.first_skin &&
                        further_images().size() <= most_images &&
                        std::all_of(further_images().begin(), further_images().end(), is_image);
  if (!is_sized && balls_->count() > 0) return false;
  for (Index ball = 0; ball < balls_->count(); ++ball) {
    const BallRecord& record = balls_->records[ball];
    // A shell is at most a few periods outside the domain.
    const Vector from_centre = record.anchor - grid_.centre();
    for (int axis = 0; axis < balls_->dimension; ++axis) {
      if (std::abs(from_centre[axis]) * balls_->periods.inverses[axis] > limit::periods) return false;
    }
    if (record.skin.code == 0 || !(record.skin.value() > 0 && record.skin.value() < infinity)) return false;
  }
  return lists_.is_sound(balls_->count()) && grid_.is_sound(domain);
}

double Shells::thinnest_skin(Index ball, double distance, double speed) const {
  const Flight& flight = balls_->flights[ball];
  const double wanted = thinnest_share * std::min(flight.radius, sizing_.usual_radius);
  const double noise = balls_->noise_at(distance, speed);
  return std::max(std::min(wanted, sizing_.thickest_skin), 1000 * (noise + epsilon * flight.radius));
}

double Shells::next_skin(Index ball, std::size_t neighbours) const {
  const BallRecord& record = balls_->records[ball];
  if (record.skin.code == 0) return sizing_.first_skin;
  const std::size_t room = lists_.stride();
  double growth = 1;
  growth = 4 * neighbours > 5 * room ? 0.8 : growth;
  growth = 3 * neighbours <= 2 * room ? 1.25 : growth;
  growth = 4 * neighbours <= room * (record.collisions == 0 ? 2 : 1) ? 2 : growth;
  return std::min(record.skin.value() * growth, sizing_.thickest_skin);
}

template <int Dimension> void Shells::renew(Index ball, std::vector<Index>& crowded) {
  BallRecord& record = balls_->records[ball];
  const Flight& flight = balls_->flights[ball];
  const Point<Dimension> position = balls_->position_in<Dimension>(flight, balls_->now);
  const Point<Dimension> velocity = balls_->velocity_in<Dimension>(flight, balls_->now);
  const std::span<const Index> old = lists_.of(ball);
  const double core = balls_->core_of(flight.radius);
  const double thinnest = thinnest_skin(ball, position.taxicab_length(), velocity.taxicab_length());
  double wanted = std::max(next_skin(ball, old.size()), thinnest);
  const bool had_shell = record.skin.code != 0;
  if (had_shell) grid_.remove<Dimension>(ball);

  // The fewer collisions a ball has had, the farther it will go straight on, so its shell is put ahead of it.
  const double speed = std::sqrt(velocity.length_squared());
  const double lead = had_shell && speed > 1e-150 ? 0.9 / (speed * (1 + record.collisions / 2.0)) : 0;
  std::span<Index> found;
  for (bool done = false; !done; wanted = std::max(wanted / 2, thinnest)) {
    record.skin = ShortLength::of(wanted);
    record.anchor = (position + velocity * (lead * record.skin.value())).vector();
    found = grid_.find<Dimension>(record.anchor, core + record.skin.value());
    done = found.size() <= 2 * lists_.stride() || wanted == thinnest;
  }
  record.collisions = 0;
  grid_.insert<Dimension>(ball);
  relink(ball, old, found, crowded);
}

template void Shells::renew<2>(Index, std::vector<Index>&);
template void Shells::renew<3>(Index, std::vector<Index>&);

/// Makes `found` the ball's list, and keeps the others' lists in step with it.
void Shells::relink(Index ball, std::span<const Index> old, std::span<Index> found, std::vector<Index>& crowded) {
  constexpr std::uint8_t in_old = 1;
  constexpr std::uint8_t in_new = 2;
  if (changed_.size() <= old.size() + found.size()) changed_.resize(2 * (old.size() + found.size()) + 1);
  // Through local pointers, or each write of a byte would make the compiler read the members again.
  std::uint8_t* const marks = marks_.data();
  Index* const changed = changed_.data();
  for (const Index other : old) marks[other] = in_old;
  std::size_t count = 0;
  std::size_t gained = 0;
  for (const Index other : found) {
    const unsigned mark = std::exchange(marks[other], in_new);
    found[count] = changed[gained] = other;
    count += mark == in_new ? 0 : 1;
    gained += mark == 0 ? 1 : 0;
  }
  for (std::size_t k = 0; k < gained; ++k) {
    lists_.prefetch(changed[k]);
    fetch_early(&balls_->flights[changed[k]]);
  }
  std::size_t end = gained;
  for (const Index other : old) {
    changed[end] = other;
    end += marks[other] == in_old ? 1 : 0;
    marks[other] = 0;
  }
  for (const Index other : found) marks[other] = 0;

  lists_.assign(ball, found.first(count));
  for (std::size_t k = gained; k < end; ++k) lists_.remove(changed[k], ball);
  for (std::size_t k = 0; k < gained; ++k) {
    const Index other = changed[k];
    if (lists_.add(other, ball) != 3 * lists_.stride()) continue;
    if (balls_->records[other].skin.value() >
        2 * thinnest_skin(other, taxicab_length(balls_->position(other)), balls_->speed_scale(other)))
      crowded.push_back(other);
  }
}

} // namespace carom::detail
