// The ball engine's state in a checkpoint. The order of lists and cells decides ties, so they are kept as they are.
#include "dynamics/balls/ball_engine.hpp"
#include "storage/archive.hpp"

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
}

void Calendar::persist(Archive& archive) {
  archive(times_);
  if (archive.is_loading()) close_year();
}

void BallEngine::persist(Archive& archive) {
  const Index count = balls_.count();
  std::map<Index, Quiet> quiet(balls_.quiet.begin(), balls_.quiet.end());
  archive(balls_.now, balls_.flights, balls_.records, quiet, balls_.last_collisions, crossings_);
  archive.require(balls_.flights.size() == count && balls_.records.size() == count, "the count of balls has changed");
  vicinity_.persist(archive, balls_);
  archive(predictor_.events(), cluster_.impacts, bath_.next_kick, bath_.random.bits().state);
  archive(origin_, time_, shown_now_, precise_until_, crush_speed_, events_since_origin_, events_at_this_time_,
          exits_since_collision_, averages_);
  if (!archive.is_loading()) return;
  balls_.quiet = {quiet.begin(), quiet.end()};
  obstacles_.set_origin(to_double(origin_ - DoubleDouble(model_.scene().time)));
  for (Index ball = 0; ball < count; ++ball) obstacles_.survey(ball);
}

} // namespace carom::detail
