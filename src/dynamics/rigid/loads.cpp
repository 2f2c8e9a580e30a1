#include "dynamics/rigid/loads.hpp"

namespace carom::detail {
namespace {

/// Of the forces on a contact's bodies: a smaller force is round-off.
constexpr double least_held = 1e-11;

} // namespace

void Loads::start(Group& group, const std::vector<Row>& rows) {
  group_ = &group;
  rows_ = &rows;
  const Pace pace = Pace::of(stage_, group.bodies, group.ties);
  expansion_.start(group.bodies, group.ties, pace);
  expansion_.add_term(0, false);
  speeds_.clear();
  openings_.clear();
  candidates_.clear();
  acceleration_ = pace.acceleration;
  mass_ = 0;
  for (const Index body : group.bodies) mass_ += stage_.movers[body].mass;
  for (Index i = 0; i < group.ties.size(); ++i) {
    Tie& tie = group.ties[i];
    tie.force = expansion_.track(i).force[0];
    speeds_.push_back(stage_.speed(tie, rows[i]));
    openings_.push_back((expansion_.earlier_speed(i, 1) + expansion_.latest_speed(i, 1)) / expansion_.unit());
    if (tie.is_rigid())
      acceleration_ = std::max(acceleration_, tie.role == Tie::Role::joint ? std::abs(openings_[i]) : -openings_[i]);
  }
  noise_ = stage_.precision.still * std::max(pace.speed, std::sqrt(acceleration_ * pace.size));
  wedged_force_ = 1e5 * mass_ * (acceleration_ + square(pace.speed) / pace.size);
}

void Loads::add_row(const Tie& tie, const Row& row, double slack, bool equality) {
  if (problem_.rows.size() == 0) problem_.inverse_mass.assign(group_->bodies.size() * stage_.freedoms, 1);
  stage_.add_entries(tie, row, problem_.rows);
  problem_.end_row(slack, equality, tie.role == Tie::Role::joint);
}

bool Loads::find_forces() {
  problem_.clear();
  for (const Index i : candidates_) {
    add_row(group_->ties[i], (*rows_)[i], openings_[i], group_->ties[i].role == Tie::Role::joint);
    // What is left of the speeds makes redundant ties disagree by more than round-off.
    problem_.background_speed = std::max(problem_.background_speed, 16 * expansion_.speed_terms(i) / expansion_.unit());
  }
  if (candidates_.empty()) return true;
  if (std::any_of(candidates_.begin(), candidates_.end(), [this](Index i) { return group_->ties[i].is_rough(); })) {
    return rough_loads_.find(*group_, *rows_, candidates_, openings_, {acceleration_, noise_});
  }
  if (solver_.solve(problem_) != Verdict::solved) return false;
  for (Index k = 0; k < candidates_.size(); ++k) group_->ties[candidates_[k]].force = solver_.answer().impulse[k];
  return true;
}

/// Those whose own force could not stop them within a hop. True if there were any.
bool Loads::drop_moving_contacts() {
  const std::size_t before = candidates_.size();
  Index row = 0;
  std::erase_if(candidates_, [&](Index i) {
    Tie& tie = group_->ties[i];
    const double closing =
        std::min(tie.force * problem_.rows.weighted_square(row++, problem_.inverse_mass), acceleration_);
    const bool moves = tie.is_one_sided() && tie.role != Tie::Role::soft && tie.force > 0 &&
                       std::abs(speeds_[i]) > noise_ && square(speeds_[i]) > 2 * closing * stage_.margins(tie).hop;
    if (moves) tie.force = 0;
    return moves;
  });
  return candidates_.size() < before;
}

/// Friction that only begins to slide must not push along what little slip there is.
double Loads::add_halted_slips(Index index) {
  const Tie& tie = group_->ties[index];
  const Row& own = (*rows_)[index];
  double fastest = 0;
  for (const Friction::Kind kind : friction_kinds) {
    const Friction& friction = tie.frictions[kind];
    if (!friction.acts() || friction.mode == Friction::Mode::slips) continue;
    if (friction.slides() && dot(expansion_.drag(index, kind).motion.part[0], friction.heading) > -noise_) continue;
    for (const Vector& axis : FrictionAxes(kind, own.normal, stage_.dimension)) {
      const Row row = stage_.friction_row(tie, own, kind, axis);
      const double speed = stage_.speed(tie, row);
      add_row(tie, row, speed, true);
      fastest = std::max(fastest, std::abs(speed));
      problem_.background_speed =
          std::max(problem_.background_speed, row.speed_terms(stage_.motion(tie.a), stage_.motion(tie.b)));
    }
  }
  return fastest;
}

bool Loads::stop_held_ties() {
  problem_.clear();
  bool moving = false;
  double fastest = noise_;
  for (const Index i : candidates_) {
    const Tie& tie = group_->ties[i];
    if (!tie.held && std::abs(speeds_[i]) > noise_) continue;
    add_row(tie, (*rows_)[i], speeds_[i], tie.held);
    fastest = std::max(fastest, std::abs(speeds_[i]));
    const double terms = (*rows_)[i].speed_terms(stage_.motion(tie.a), stage_.motion(tie.b));
    problem_.background_speed = std::max(problem_.background_speed, terms);
    moving = moving || (tie.held ? std::abs(speeds_[i]) : -speeds_[i]) > 8 * epsilon * terms;
    const double slip = tie.held && tie.is_rough() ? add_halted_slips(i) : 0;
    fastest = std::max(fastest, slip);
    moving = moving || slip > noise_ / 16;
    stopped_ += tie.is_one_sided() && tie.role != Tie::Role::soft && std::abs(speeds_[i]) > noise_ ? 1 : 0;
  }
  if (!moving) return true;
  jolt_ = fastest;
  if (solver_.solve(problem_) != Verdict::solved) return false;
  const std::vector<double>& change = solver_.answer().change;
  double energy = 0;
  for (const double part : change) energy += square(part) / 2;
  // Ties that all but depend on each other can turn a tiny speed into a great change.
  if (energy > 1e3 * mass_ * square(fastest)) return false;
  stopped_energy_ += energy;
  for (Index k = 0; k < group_->bodies.size(); ++k) {
    const Twist twist = stage_.unscaled(stage_.movers[group_->bodies[k]], &change[k * stage_.freedoms]);
    stage_.motion(group_->bodies[k]).velocity += twist.linear;
    stage_.motion(group_->bodies[k]).spin += twist.angular;
  }
  return true;
}

bool Loads::settle(Group& group, const std::vector<Row>& rows) {
  stopped_ = 0;
  stopped_energy_ = 0;
  // Stopping a small motion can start or turn a slip, and the friction must then be found again.
  for (int tries = 0; tries < 4; ++tries) {
    jolt_ = 0;
    if (!choose_held_ties(group, rows)) return false;
    const auto jolted = [this](const Tie& tie) { return tie.held && tie.is_rough() && jolt_ > tie.slow_slip / 1024; };
    if (std::none_of(group.ties.begin(), group.ties.end(), jolted)) break;
  }
  return true;
}

bool Loads::choose_held_ties(Group& group, const std::vector<Row>& rows) {
  for (Tie& tie : group.ties) tie.held = tie.role == Tie::Role::joint;
  start(group, rows);
  bool contacts = false;
  bool closing = false;
  for (Index i = 0; i < group.ties.size(); ++i) {
    const Tie& tie = group.ties[i];
    if (!stage_.is_engaged(tie, rows[i])) continue;
    const bool slow =
        std::abs(speeds_[i]) <= noise_ || square(speeds_[i]) <= 2 * acceleration_ * stage_.margins(tie).hop;
    if (tie.held && !slow && std::abs(speeds_[i]) > 1e4 * noise_) return false;
    if (!tie.held && !slow && tie.role != Tie::Role::soft) continue; // one that has set is slow by its own measure
    candidates_.push_back(i);
    contacts = contacts || !tie.held;
    closing = closing || tie.held || openings_[i] < 0;
  }
  if (contacts && closing) {
    do {
      if (!find_forces()) return false;
    } while (drop_moving_contacts());
  }
  burdens_.sum(group.bodies, group.ties);
  for (const Index i : candidates_) {
    Tie& tie = group.ties[i];
    if (std::abs(tie.force) > wedged_force_) return false;
    const bool sunk = rows[i].gap < -stage_.margins(tie).sink / 2;
    tie.held = tie.held || tie.force > (sunk ? 0 : least_held * burdens_.at(tie));
  }
  return stop_held_ties();
}

bool Loads::weigh(Group& group, const std::vector<Row>& rows) {
  start(group, rows);
  for (Index i = 0; i < group.ties.size(); ++i) {
    if (group.ties[i].held) candidates_.push_back(i);
  }
  const auto wedged = [this](const Tie& tie) { return std::abs(tie.force) > wedged_force_; };
  return find_forces() && std::none_of(group.ties.begin(), group.ties.end(), wedged);
}

} // namespace carom::detail
