// The event-driven engine for frictionless balls under no force. docs/design.md describes it.
#pragma once

#include "dynamics/balls/cluster.hpp"
#include "dynamics/balls/heat_bath.hpp"
#include "dynamics/balls/predictor.hpp"
#include "dynamics/engine.hpp"
#include "numeric/double_double.hpp"

namespace carom::detail {

class BallEngine final : public Engine {
public:
  /// Whether all that moves is a ball under no force, or a fixed shape that does not turn.
  static bool can_run(const Scene& scene);

  /// The same of one body in this state.
  static bool suits(const Body& body, const BodyState& state, int dimension);

  /// The balls of a gas start from these tables, and any others from the model's bodies.
  explicit BallEngine(const WorldModel& model, std::vector<Vector> positions = {}, std::vector<Vector> velocities = {});
  BallEngine(const BallEngine& other, const WorldModel& model);
  ~BallEngine() override = default;

  std::unique_ptr<Engine> clone(const WorldModel& model) const override {
    return std::make_unique<BallEngine>(*this, model);
  }
  void persist(Archive& archive) override;
  /// Layout 1, which is of a world with no edits, lacks only what those need.
  void load_first_layout(Archive& archive);
  Carryover carryover() const override;
  void resume(const Carryover& carryover) override;

  void advance_to(double time, std::uint64_t collision_limit) override;
  void restart_averages() override { averages_.restart(shown_now_, kinetic_energy()); }
  void count_crossings() override;

  double time() const override { return time_; }
  bool is_in_cells() const { return vicinity_.cells.has_value(); }
  BodyState state(Index id) const override;
  bool counts_crossings() const override { return counts_crossings_; }
  Vector unwrapped(Index id) const override;
  Measurements measure(const Domain& domain) const override {
    return averages_.measure(shown_now_, kinetic_energy(), balls_.dimension, balls_.count(), domain);
  }
  void find_near(const Bounds& region, std::vector<Index>& ids) const override;

  void add(Index id) override;
  void remove(Index id) override;
  void restate(std::span<const Restatement> changes) override;

private:
  friend class BallEditor;

  /// How a body moves or turns that no impact can change: a fixed one, or a ball's spin.
  struct Coasting {
    BodyState start;
    double since = 0;

    void persist(Archive& archive);
  };

  /// So far may the fastest ball fly, in the smallest radius, before the clock's round-off matters.
  static constexpr double precise_radii = 2048;

  void make_obstacles();
  /// Chooses cells or shells, files every ball, and finds their events.
  void file_all();
  void fit_lists_to_count();
  void allow_for_moving_walls();
  double next_announcement() const;
  void announce_obstacles();
  void persist_flights(Archive& archive);
  void persist_events(Archive& archive);
  void finish_loading(Archive& archive);
  std::int32_t& crossings(Index ball, int axis) { return crossings_[std::size_t{ball} * balls_.dimension + axis]; }

  /// Stops before any event that needs a check of the clock, or that is a kick.
  template <int Dimension> void handle_routine_events(double until, std::uint64_t collision_limit);
  void handle_any_event(Index ball);
  template <int Dimension> void handle_event(Index ball);
  void give_shells();
  template <int Dimension> void leave_shell(Index ball, Shells& shells);
  template <int Dimension> void leave_cell(Index ball, Cells& cells);
  void wrap(Index ball);
  void move_by_periods(Index ball, const Vector& wrapped);
  void kick();
  template <int Dimension> void meet(Index ball, Index partner);
  void meet_obstacle(Index ball);
  bool touches_obstacle(Index ball);
  bool resolve_cluster(Index ball);
  void apply_cluster();
  void report(ContactResult contact);
  void show_event_time();

  std::uint64_t patience() const { return 1'000'000 + std::uint64_t{1000} * balls_.count(); }
  std::uint64_t events_an_origin() const { return std::uint64_t{1024} * balls_.count(); }
  bool origin_is_due(double next_event) const;
  void move_origin(double to);
  void restart_predictions();
  void check_progress(const Calendar::Event& next, bool endless);
  [[noreturn]] void give_up(const Calendar::Event& next, bool stuck);
  double kinetic_energy() const;
  double mass_of(Index ball) const { return model().mass(balls_.body_of(ball)); }
  double inverse_mass_of(Index ball) const {
    return common_inverse_mass_ > 0 ? common_inverse_mass_ : 1 / mass_of(ball);
  }
  Index ball_of(Index body) const { return ball_of_body_.empty() ? body : ball_of_body_[body]; }

  Balls balls_;
  /// By id. Empty if each ball's id is its index.
  std::vector<Index> ball_of_body_;
  /// By id. Any other body keeps the angle that the model gives it.
  std::unordered_map<Index, Coasting> coasting_;
  /// Obstacles that were set moving by an edit, each with the time by which all balls must have looked for it.
  std::map<Index, double> unannounced_;
  Vicinity vicinity_;
  Obstacles obstacles_;
  Predictor predictor_;
  Cluster cluster_;
  HeatBath bath_;
  /// Negative if they differ between balls.
  double ball_restitution_ = -1;
  double common_inverse_mass_ = -1;
  /// Only a ball that is outside these bounds can need wrapping.
  Bounds inside_;

  DoubleDouble origin_;
  /// The clock that callers see, and the same from the origin. Events do not depend on either.
  double time_;
  double shown_now_ = 0;
  /// Past this, the clock's round-off would begin to matter to positions.
  double precise_until_ = infinity;
  /// A ball this fast is being squeezed by moving walls.
  double crush_speed_ = infinity;
  /// No ball is lighter.
  double lightest_ = infinity;
  std::uint64_t events_since_origin_ = 0;
  std::uint64_t events_at_this_time_ = 0;
  std::uint64_t exits_since_collision_ = 0;

  Averages averages_;
  /// By ball and axis, the periods that it has been moved back by. Empty unless they are counted.
  std::vector<std::int32_t> crossings_;
  bool counts_crossings_ = false;
  std::vector<Index> leaving_;
};

} // namespace carom::detail
