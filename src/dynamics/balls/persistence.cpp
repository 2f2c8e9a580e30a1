// The ball engine's state in a checkpoint. The order of lists and cells decides ties, so they are kept as they are.
#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/stable_form.hpp"
#include "dynamics/tame_numbers.hpp"

namespace carom::detail {

// NOLINTBEGIN(misc-use-internal-linkage): the archive finds them by their arguments
void persist(Archive& archive, Flight& flight) { CAROM_PERSIST_ALL(archive, flight, x, y, vx, vy, time, radius, z, vz) }
void persist(Archive& archive, ShortLength& length) { CAROM_PERSIST_ALL(archive, length, code) }
void persist(Archive& archive, Quiet& quiet) { CAROM_PERSIST_ALL(archive, quiet, speed, since) }
void persist(Archive& archive, BallRecord& record) {
  CAROM_PERSIST_ALL(archive, record, anchor, partner, skin, collisions, near_obstacle)
}
void persist(Archive& archive, CellLine& line) { CAROM_PERSIST_ALL(archive, line, shells, filled, balls, next) }
void persist(Archive& archive, Cells::Cell& cell) { CAROM_PERSIST_ALL(archive, cell, balls, count_and_next) }
void persist(Archive& archive, Cells::Outlook& outlook) { CAROM_PERSIST_ALL(archive, outlook, hit_time, partner, exit) }
// NOLINTEND(misc-use-internal-linkage)

void NeighbourLists::persist(Archive& archive) { archive(entries_, spilled_, free_spills_); }

void NeighbourLists::Spill::persist(Archive& archive) { archive(entries, count); }

void GridLevel::Axis::persist(Archive& archive) {
  archive(corner, cells_per_length, units_per_cell, lowest, highest, cells, stride);
}

void GridLevel::persist(Archive& archive) {
  archive(exponent_, widest_reach_, units_per_length_, axes_, hashed_, is_roomy_, mask_, members_, lines_, free_lines_);
}

void ShellGrid::persist(Archive& archive) { archive(domain_.min, domain_.max, usual_reach_, levels_); }

void Shells::persist(Archive& archive) {
  archive(sizing_.usual_radius, sizing_.thickest_skin, sizing_.first_skin, sizing_.further_images, lists_, grid_);
}

void Cells::Axis::persist(Archive& archive) { archive(corner, width, inverse_width, count, periodic, keys); }

void Cells::persist(Archive& archive) { archive(axes_, cells_, free_cells_, overflows_, crowded_, outlooks_); }

void Vicinity::persist(Archive& archive, Balls& balls) {
  bool in_cells = cells.has_value();
  archive(in_cells, further_images);
  if (in_cells) {
    shells.reset();
    archive(cells ? *cells : cells.emplace(balls));
  } else {
    cells.reset();
    archive(shells ? *shells : shells.emplace(balls, Bounds{}));
  }
  if (!archive.is_loading()) return;
  archive.require(cells ? cells->is_sound(balls.domain) && further_images.empty()
                        : shells && shells->is_sound(balls.domain) && further_images == shells->further_images(),
                  "its balls are not filed where they are");
}

void Calendar::persist(Archive& archive, Index count, double now) {
  archive.require(archive.length(count) == count, "the count of balls has changed");
  for (Index ball = 0; ball < count; ++ball) {
    archive(times_[ball]);
    archive.require(times_[ball] >= now, "an event is past");
  }
  if (archive.is_loading()) close_year();
}

void BallEngine::Coasting::persist(Archive& archive) { CAROM_PERSIST_ALL(archive, *this, state, time) }

void BallEngine::persist_flights(Archive& archive) {
  const Index count = balls_.count();
  std::map<Index, Quiet> quiet(balls_.quiet.begin(), balls_.quiet.end());
  archive(balls_.now, balls_.flights, balls_.records, quiet, balls_.last_collisions, crossings_);
  if (!archive.is_loading()) return;
  balls_.quiet = {quiet.begin(), quiet.end()};
  counts_crossings_ = counts_crossings_ || !crossings_.empty();
  archive.require(balls_.count() == count && balls_.records.size() == count &&
                      balls_.last_collisions.size() == (balls_.contact_time > 0 ? count : 0) &&
                      crossings_.size() == (counts_crossings_ ? std::size_t{count} * balls_.dimension : 0),
                  "the count of balls has changed");
  archive.require(balls_.now >= 0 && balls_.now < infinity, "its clock is out of range");
  for (Index ball = 0; ball < count; ++ball) {
    const Flight& flight = balls_.flights[ball];
    const Vector astray = balls_.position(ball) - balls_.records[ball].anchor;
    const double leeway = 2 * balls_.reach(ball) +
                          1e3 * balls_.position_noise(balls_.records[ball].anchor, taxicab_length(flight.velocity()));
    archive.require(flight.radius == model().radius(balls_.body_of(ball)) && flight.radius <= balls_.largest_radius &&
                        is_sound(BodyState{balls_.position(ball), flight.velocity()}) &&
                        largest_component(astray) <= leeway,
                    "a ball is out of its place");
  }
}

void BallEngine::persist_events(Archive& archive) {
  vicinity_.persist(archive, balls_);
  predictor_.events().persist(archive, balls_.count(), balls_.now);
  archive(cluster_.impacts, bath_.next_kick, bath_.random.bits().state);
  archive(origin_, time_, shown_now_, precise_until_, crush_speed_, events_since_origin_, events_at_this_time_,
          exits_since_collision_);
}

void BallEngine::finish_loading(Archive& archive) {
  archive.require(bath_.rate > 0 ? bath_.next_kick >= balls_.now : bath_.next_kick == infinity,
                  "its next kick is out of range");
  const double clock = to_double(origin_ + DoubleDouble(shown_now_));
  archive.require(std::abs(clock - time_) <= 1e-9 * (std::abs(time_) + std::abs(shown_now_)) &&
                      std::abs(time_) < infinity && next_announcement() >= balls_.now,
                  "the engine's two clocks differ");
  make_obstacles();
  for (Index ball = 0; ball < balls_.count(); ++ball) obstacles_.resurvey(ball);
}

void BallEngine::persist(Archive& archive) {
  archive.refuse_nan();
  std::map<Index, Coasting> coasting(coasting_.begin(), coasting_.end());
  const Index count = balls_.count();
  archive(balls_.bodies, balls_.planned_count, balls_.largest_radius, coasting, unannounced_, lightest_,
          counts_crossings_);
  if (archive.is_loading()) {
    const Roster& ids = model().bodies();
    const bool listed = !balls_.bodies.empty();
    archive.require((listed ? balls_.bodies.size() == count : ball_of_body_.empty() || count == 0) &&
                        count <= 2 * std::uint64_t{balls_.planned_count} &&
                        balls_.planned_count <= 4 * std::uint64_t{count},
                    "the count of balls has changed");
    if (listed) ball_of_body_.assign(ids.id_end(), no_index);
    for (Index ball = 0; ball < balls_.bodies.size(); ++ball) {
      const Index id = balls_.bodies[ball];
      archive.require(ids.has(id) && !is_fixed(model().body(id)) && std::exchange(ball_of_body_[id], ball) == no_index,
                      "its balls are not the scene's");
    }
    for (const auto& [id, course] : coasting) {
      archive.require(ids.has(id) && is_sound(course.start) && !course.start.removed &&
                          std::abs(course.since) < infinity,
                      "a body is out of range");
      coasting_[id] = course;
    }
  }
  persist_flights(archive);
  persist_events(archive);
  archive(averages_);
  if (archive.is_loading()) finish_loading(archive);
}

void BallEngine::load_first_layout(Archive& archive) {
  archive.refuse_nan();
  persist_flights(archive);
  persist_events(archive);
  averages_.persist_first_fields(archive);
  finish_loading(archive);
}

} // namespace carom::detail
