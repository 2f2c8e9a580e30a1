// The event-driven engine for frictionless balls under no force. docs/design.md describes it.
#pragma once

#include "dynamics/averages.hpp"
#include "dynamics/balls/cluster.hpp"
#include "dynamics/balls/predictor.hpp"
#include "numeric/double_double.hpp"

#include <functional>

namespace carom::detail {

class BallEngine {
public:
  /// Every body of the model that is not fixed must be a ball.
  explicit BallEngine(const Model<double>& model);
  BallEngine(const BallEngine&) = delete;
  BallEngine& operator=(const BallEngine&) = delete;
  ~BallEngine() = default;

  std::function<void(double time, const ContactResult& contact)> listener;

  void advance_to(double time, std::uint64_t collision_limit);

  double time() const { return time_; }
  /// Of the ball that is this body of the scene. Not wrapped.
  Vector position_of(Index body) const;
  Vector velocity_of(Index body) const;

  std::uint64_t collisions() const { return collisions_; }
  double residual() const { return residual_; }
  const std::vector<Note>& notes() const { return notes_; }

  void restart_averages() { averages_.restart(shown_now_, kinetic_energy()); }
  Measurements measure(double volume) const {
    return averages_.measure(shown_now_, kinetic_energy(), balls_.dimension, balls_.count(), volume);
  }

private:
  void handle_next_event();
  void leave_shell(Index ball);
  void meet(Index ball, Index partner);
  void meet_obstacle(Index ball);
  bool touches_obstacle(Index ball);
  bool resolve_cluster(Index ball);
  void apply_cluster();
  void report(ContactResult contact);
  void show_event_time();

  bool origin_is_due(double next_event) const;
  void move_origin(double to);
  void restart_predictions();
  void check_progress(double next_event, bool endless);
  double kinetic_energy() const;

  const Model<double>& model_;
  Balls balls_;
  std::vector<Index> ball_of_body_;
  Shells shells_;
  Obstacles obstacles_;
  Predictor predictor_;
  Cluster cluster_;
  /// Negative if it differs between balls.
  double ball_restitution_;

  DoubleDouble origin_;
  /// The clock that callers see, and the same from the origin. Events do not depend on either.
  double time_;
  double shown_now_ = 0;
  /// Past this, the clock's round-off would begin to matter to positions.
  double precise_until_ = infinity;
  /// A ball this fast is being squeezed by moving walls.
  double crush_speed_ = infinity;
  std::uint64_t events_since_origin_ = 0;
  std::uint64_t events_at_this_time_ = 0;
  std::uint64_t exits_since_collision_ = 0;

  std::uint64_t collisions_ = 0;
  double residual_ = 0;
  std::vector<Note> notes_;
  Averages averages_;
  std::vector<Index> leaving_;
};

} // namespace carom::detail
