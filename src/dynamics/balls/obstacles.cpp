#include "dynamics/balls/obstacles.hpp"

#include "collision/manifold/seams.hpp"

namespace carom::detail {

struct Obstacles::Approach {
  Index ball = 0;
  Vector position;
  Vector velocity;
  double radius = 0;
};

Obstacles::Obstacles(const Model<double>& model, Balls& balls) : model_(model), balls_(&balls) {
  for (Index body = model.is_gas() ? model.own_body_count() : 0; body < model.body_count(); ++body) {
    if (is_fixed(model.body(body))) model.add_pieces_of(body, pieces_);
  }
  std::vector<BoundsTree::Item> items;
  for (Index i = 0; i < pieces_.size(); ++i) {
    const bool plane = pieces_[i].core == Core::plane;
    const Vector velocity = velocities_.emplace_back(model.body(pieces_[i].body).velocity);
    extents_.push_back(plane ? largest_component(pieces_[i].centre) : pieces_[i].bounds().farthest_coordinate());
    if (is_zero(velocity)) {
      if (plane) still_planes_.push_back(i);
      if (!plane) items.push_back({pieces_[i].bounds(), i});
      continue;
    }
    moving_.push_back(i);
    for (int axis = 0; axis < 3 && !plane; ++axis) {
      const double period = balls.periods.lengths[axis];
      if (period > 0) revisit_ = std::min(revisit_, period / (2 * length(velocity)));
    }
  }
  still_ = BoundsTree(std::move(items));
  if (!still_.bounds().empty()) in_shell_.resize(balls.count());
}

double Obstacles::fastest_speed() const {
  double fastest = 0;
  for (const Index piece : moving_) fastest = std::max(fastest, length(velocity_of(piece)));
  return fastest;
}

bool Obstacles::reaches_shell(Index ball, const Placed& placed) const {
  return distance_to(pieces_[placed.piece], balls_->records[ball].anchor - placed.shift) <= shell_with_margin(ball);
}

/// A neighbour that covers a corner may be as far behind it as bodies may overlap.
double Obstacles::shell_with_margin(Index ball) const {
  return balls_->reach(ball) + (balls_->touch + 4 * tolerance::overlap) * balls_->flights[ball].radius;
}

void Obstacles::survey_pieces(Index ball) {
  BallRecord& record = balls_->records[ball];
  record.near_obstacle = any_moving() || std::any_of(still_planes_.begin(), still_planes_.end(),
                                                     [&](Index plane) { return reaches_shell(ball, {plane, {}}); });
  if (in_shell_.empty()) return;
  std::vector<Placed>& list = in_shell_[ball];
  list.clear();
  const Bounds region = Bounds::around(record.anchor, shell_with_margin(ball));
  for_each_image(still_.bounds(), region, balls_->periods.lengths, [&](const Vector& counts) {
    const Vector shift = image_shift(counts, balls_->periods.lengths);
    still_.query(region.shifted(-shift), [&](Index piece) {
      if (reaches_shell(ball, {piece, shift})) list.push_back({piece, shift});
    });
  });
  record.near_obstacle = record.near_obstacle || !list.empty();
}

void Obstacles::place_nearby(Index ball, double horizon) {
  nearby_.clear();
  for (const Index plane : still_planes_) {
    if (reaches_shell(ball, {plane, {}})) nearby_.push_back({plane, {}});
  }
  if (!in_shell_.empty()) nearby_.insert(nearby_.end(), in_shell_[ball].begin(), in_shell_[ball].end());
  const BallRecord& record = balls_->records[ball];
  for (const Index piece : moving_) {
    const Vector shift = velocity_of(piece) * origin_ + velocity_of(piece) * balls_->now;
    if (pieces_[piece].core == Core::plane || balls_->longest_period == 0) {
      nearby_.push_back({piece, shift});
      continue;
    }
    const Bounds region = Bounds::around(record.anchor, 2 * balls_->reach(ball) + length(velocity_of(piece)) * horizon);
    for_each_image(pieces_[piece].bounds().shifted(shift), region, balls_->periods.lengths, [&](const Vector& counts) {
      nearby_.push_back({piece, shift + image_shift(counts, balls_->periods.lengths)});
    });
  }
}

double Obstacles::wait_for_hit(Index ball, double horizon) {
  const Flight& flight = balls_->flights[ball];
  const Approach approach{ball, balls_->position(ball), flight.velocity(), flight.radius};
  horizon = std::min(horizon, revisit_);
  place_nearby(ball, horizon);
  for (const Placed& placed : nearby_) horizon = std::min(horizon, wait_for_piece(approach, placed, horizon));
  return horizon;
}

/// The gap to a convex piece is convex in time, so Newton's method never steps past the hit. On a
/// face one step is exact.
double Obstacles::wait_for_piece(const Approach& approach, const Placed& placed, double horizon) const {
  constexpr int most_steps = 200;
  const Piece<double>& piece = pieces_[placed.piece];
  const Vector start = approach.position - placed.shift;
  const Vector velocity = approach.velocity - velocity_of(placed.piece);
  const double speeds = taxicab_length(approach.velocity) + taxicab_length(velocity_of(placed.piece));
  const double start_noise = balls_->position_noise(approach.position, speeds) +
                             tolerance::position_round_off * (taxicab_length(placed.shift) + extents_[placed.piece]);
  double wait = 0;
  for (int step = 0; step < most_steps; ++step) {
    if (wait >= horizon) return infinity;
    const Nearest<double> found = nearest(piece, start + velocity * wait);
    const Vector normal = unit(found.outward);
    const double speed = -dot(normal, velocity);
    if (!(speed > Balls::speed_noise(speeds))) return infinity;
    const double noise = start_noise + tolerance::position_round_off * speeds * wait;
    const double gap = found.distance - piece.radius - approach.radius;
    // A curved surface must be cut into, or an exact graze would bounce on round-off.
    const bool curved = found.sharpness > 0 || piece.core == Core::point;
    const double left = curved ? gap + noise / 2 : gap;
    if (left > noise / 4) {
      wait += left / speed;
      continue;
    }
    const std::optional<Vector> cover =
        found.sharpness > 0 ? covering_normal(approach, placed, found, wait) : std::nullopt;
    if (!cover) return std::max(wait + std::max(0.0, gap) / speed, balls_->grace(approach.ball, speed));
    // The ball is over the neighbour that covers this corner. Skip to where it crosses the seam.
    const Vector aside = found.outward - *cover * dot(found.outward, *cover);
    const double crossing_speed = is_zero(aside) ? length(velocity) : -dot(unit(aside), velocity);
    if (!(crossing_speed > 0)) return infinity;
    wait += (length(aside) + noise) / crossing_speed;
  }
  return wait;
}

std::optional<Vector> Obstacles::covering_normal(const Approach& approach, const Placed& placed,
                                                 const Nearest<double>& corner, double wait) const {
  const Piece<double>& piece = pieces_[placed.piece];
  const Vector shift = placed.shift + velocity_of(placed.piece) * wait;
  const Vector centre = approach.position + approach.velocity * wait;
  const Vector point = shift + corner.point + unit(corner.outward) * piece.radius;
  const double touch = balls_->touch_distance(approach.radius, balls_->position_noise(centre, 0));
  for (const Placed& other : nearby_) {
    if (&other == &placed) continue;
    const Piece<double>& cover = pieces_[other.piece];
    const Vector other_shift = other.shift + velocity_of(other.piece) * wait;
    const Nearest<double> found = nearest(cover, centre - other_shift);
    if (found.sharpness >= corner.sharpness || cover.core == Core::point) continue;
    const double within = touch + std::max(0.0, approach.radius + cover.radius - found.distance);
    if (distance_to(cover, point - other_shift) <= within &&
        is_flush_behind(piece.shifted(shift - other_shift), cover, found.outward, within)) {
      return unit(found.outward);
    }
  }
  return std::nullopt;
}

const std::vector<Obstacles::Contact>& Obstacles::contacts(Index ball) {
  const Flight& flight = balls_->flights[ball];
  const Vector position = balls_->position(ball);
  place_nearby(ball, 0);
  touches_.clear();
  for (const Placed& placed : nearby_) {
    const Piece<double>& piece = pieces_[placed.piece];
    const double speeds = taxicab_length(flight.velocity()) + taxicab_length(velocity_of(placed.piece));
    const double noise = balls_->position_noise(position, speeds) +
                         tolerance::position_round_off * (taxicab_length(placed.shift) + extents_[placed.piece]);
    const double touch = balls_->touch_distance(std::min(flight.radius, model_.size(piece.body) / 2), noise);
    const std::size_t before = touches_.size();
    touch_ball(position - placed.shift, flight.radius, piece, {touch, infinity}, touches_);
    if (touches_.size() == before) continue;
    touches_.back().b = placed.piece;
    touches_.back().point += placed.shift;
    touches_.back().shift = placed.shift;
    touches_.back().tolerance = touch;
  }
  if (touches_.size() > 1 && !model_.is_gas()) { // whose walls have no seams
    pieces_.push_back({.body = balls_->body_of(ball), .radius = flight.radius, .centre = position});
    for (Touch<double>& touch : touches_) touch.a = static_cast<Index>(pieces_.size() - 1);
    Seams<double>(pieces_, model_.wholes(), touches_).hide();
    pieces_.pop_back();
  }
  contacts_.clear();
  for (const Touch<double>& touch : touches_) {
    contacts_.push_back({pieces_[touch.b].body, unit(touch.direction), velocity_of(touch.b)});
  }
  return contacts_;
}

} // namespace carom::detail
