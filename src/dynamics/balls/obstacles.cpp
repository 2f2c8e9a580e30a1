#include "dynamics/balls/obstacles.hpp"

#include "collision/broad_phase/periodic_query.hpp"
#include "collision/manifold/seams.hpp"
#include "collision/shapes/reach.hpp"

namespace carom::detail {

struct Obstacles::Approach {
  Index ball = 0;
  Vector position;
  Vector velocity;
  double radius = 0;
};

void Obstacles::add(Index id, const BodyState& state, double since, const DoubleDouble& origin) {
  std::vector<Piece<double>> pieces;
  add_pieces(model_->body(id).shape, pose_from(state.position, state.angle, state.orientation), balls_->dimension, id,
             pieces);
  std::vector<Index>& own = pieces_of_[id];
  for (Piece<double>& piece : pieces) {
    if (free_pieces_.empty()) {
      free_pieces_.push_back(static_cast<Index>(pieces_.size()));
      pieces_.emplace_back();
      courses_.emplace_back();
    }
    const Index index = free_pieces_.back();
    free_pieces_.pop_back();
    const bool plane = piece.core == Core::plane;
    courses_[index] = {state.velocity, since, to_double(origin - DoubleDouble(since)),
                       plane ? largest_component(piece.centre) : piece.bounds().farthest_coordinate(),
                       static_cast<Index>(own.size())};
    pieces_[index] = std::move(piece);
    own.push_back(index);
    if (!plane && is_zero(state.velocity)) {
      courses_[index].leaf = still_.insert(pieces_[index].bounds(), index);
      continue;
    }
    std::vector<Index>& list = is_zero(state.velocity) ? still_planes_ : moving_;
    list.insert(std::partition_point(list.begin(), list.end(), [&](Index other) { return comes_before(other, index); }),
                index);
  }
  if (!is_zero(state.velocity)) choose_revisit();
  fit_to_count();
}

void Obstacles::remove(Index id) {
  for (const Index index : pieces_of_.at(id)) {
    if (courses_[index].leaf != no_index) {
      still_.remove(courses_[index].leaf);
    } else {
      std::erase(is_zero(velocity_of(index)) ? still_planes_ : moving_, index);
    }
    free_pieces_.push_back(index);
  }
  pieces_of_.erase(id);
  choose_revisit();
}

void Obstacles::choose_revisit() {
  revisit_ = infinity;
  for (const Index piece : moving_) {
    for (int axis = 0; axis < 3 && pieces_[piece].core != Core::plane; ++axis) {
      const double period = balls_->periods.lengths[axis];
      if (period > 0) revisit_ = std::min(revisit_, period / (2 * length(velocity_of(piece))));
    }
  }
}

void Obstacles::set_origin(const DoubleDouble& origin) {
  for (const Index piece : moving_) courses_[piece].age = to_double(origin - DoubleDouble(courses_[piece].since));
}

std::vector<Bounds> Obstacles::regions_of(Index id, double margin) const {
  std::vector<Bounds> regions;
  for (const Index piece : pieces_of_.at(id))
    regions.push_back(reach_of(pieces_[piece], margin).shifted(shift_now(piece)));
  return regions;
}

void Obstacles::find_near(const Bounds& region, std::vector<Index>& ids) const {
  const auto take = [&](Index piece) { ids.push_back(pieces_[piece].body); };
  std::for_each(still_planes_.begin(), still_planes_.end(), take);
  std::for_each(moving_.begin(), moving_.end(), take);
  query_periodically(still_, region, balls_->periods.lengths, take);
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
  std::sort(list.begin(), list.end(), [this](const Placed& p, const Placed& q) {
    if (p.piece != q.piece) return comes_before(p.piece, q.piece);
    return std::tie(p.shift.x, p.shift.y, p.shift.z) < std::tie(q.shift.x, q.shift.y, q.shift.z);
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
    const Vector shift = shift_now(piece);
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
  const double start_noise =
      balls_->position_noise(approach.position, speeds) +
      tolerance::position_round_off * (taxicab_length(placed.shift) + courses_[placed.piece].extent);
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
                         tolerance::position_round_off * (taxicab_length(placed.shift) + courses_[placed.piece].extent);
    const double touch = balls_->touch_distance(std::min(flight.radius, model_->size(piece.body) / 2), noise);
    const std::size_t before = touches_.size();
    touch_ball(position - placed.shift, flight.radius, piece, {touch, infinity}, touches_);
    if (touches_.size() == before) continue;
    touches_.back().b = placed.piece;
    touches_.back().point += placed.shift;
    touches_.back().shift = placed.shift;
    touches_.back().tolerance = touch;
  }
  if (touches_.size() > 1) {
    pieces_.push_back({.body = balls_->body_of(ball), .radius = flight.radius, .centre = position});
    for (Touch<double>& touch : touches_) touch.a = static_cast<Index>(pieces_.size() - 1);
    Wholes wholes;
    const auto whole_of = [&](Index body) {
      const auto own = pieces_of_.find(body);
      return own == pieces_of_.end() ? body : wholes.of_scenery(body, velocity_of(own->second.front()));
    };
    Seams<double>(pieces_, whole_of, touches_).hide();
    pieces_.pop_back();
  }
  contacts_.clear();
  for (const Touch<double>& touch : touches_) {
    contacts_.push_back({pieces_[touch.b].body, unit(touch.direction), velocity_of(touch.b), pieces_[touch.b].radius});
  }
  return contacts_;
}

} // namespace carom::detail
