// The engine for rigid bodies under forces. docs/design.md describes it.
#pragma once

#include "dynamics/engine.hpp"
#include "dynamics/rigid/collision/time_of_impact.hpp"
#include "dynamics/rigid/event_driven/impact_resolver.hpp"
#include "dynamics/rigid/event_driven/taylor_integrator.hpp"
#include "dynamics/rigid/islands/island_builder.hpp"
#include "dynamics/rigid/time_stepping/moreau_jean_step.hpp"
#include "dynamics/rigid/time_stepping/stepping_island_builder.hpp"

#include <chrono>

namespace carom::detail {

class RigidEngine final : public Engine {
public:
  /// Throws InputError if the scene holds what it cannot run.
  explicit RigidEngine(const Model<double>& model);
  RigidEngine(const RigidEngine& other);
  RigidEngine& operator=(const RigidEngine&) = delete;
  ~RigidEngine() override = default;

  std::unique_ptr<Engine> clone() const override { return std::make_unique<RigidEngine>(*this); }
  void persist(Archive& archive) override;

  void advance_to(double time, std::uint64_t collision_limit) override;
  double time() const override { return books_.time; }
  BodyState state(Index body) override;
  void describe(Result& result) override;
  /// In soft contacts, before the first advance.
  double starting_contact_energy();

  void restart_averages() override;
  Measurements measure(const Domain& domain) override;

  // Of a body that is not fixed.
  void set_motion(Index body, const Vector& velocity, const Vector& spin);
  void set_push(Index body, const Twist& push);

  // Stopping in the midst of a solve, in backup.cpp
  /// Solves for where each stepping island has got to by now, which `state` would otherwise do.
  void catch_up();
  /// After Interrupted was thrown: the engine as it stood before that solve, which takes the place of this one.
  std::unique_ptr<RigidEngine> rewound();
  /// Only while this is set can it be `rewound`.
  bool backs_up = false;
  /// While this is set, reading starts no long solve.
  bool hasty = false;

private:
  /// Before each event or solve that may be interrupted.
  void back_up();
  void take_next_event(bool endless);

  // The clock, in rigid_engine.cpp
  void handle(const EventQueue::Event& event);
  void check_progress(const Instant& next, bool endless);
  void report(const std::vector<ContactResult>& impacts);
  /// Ends the body's island now, and leaves it and the rest to an encounter.
  void interrupt(Index body);

  // Islands that glide, in islands.cpp
  void meet(Index body);
  bool strikes_resting_bodies(const Group& group);
  /// Takes a blow on resting bodies through the law, with all that they nearly touch. False if nothing came of it.
  bool strike_near_misses(Index body);
  void book(const ImpactResolver::Outcome& outcome, double energy_before);
  bool is_overworked(const Group& group);
  void add_work(const ImpactResolver::Outcome& outcome);

  void split(const Group& group);
  void integrate(Index leader);
  void watch(const std::vector<Index>& bodies);
  /// Makes each body an island that flies freely, with an event of this kind due now.
  void loosen(const std::vector<Index>& bodies, EventQueue::Kind next);
  void disband(Index body);

  // Crowds, in crowds.cpp
  void start_stepping(const std::vector<Index>& bodies);
  void begin_step(Index body);
  bool is_calm(const std::vector<Index>& bodies) const;
  /// True if the stepping island that was just gathered has come to rest, and is now islands that stand still.
  bool fall_asleep();
  void plan_step(Index leader);
  void end_step(Index leader);
  static void note_step(std::vector<Note>& notes, const StepOutcome& outcome);
  void remember(const Island& island, const StepOutcome& outcome);
  /// Where its step has got to by now.
  const StepOutcome& outcome_so_far(Index leader);

  // In persistence.cpp
  /// `made` are the links as the model gives them.
  void realign_hinges(const std::vector<Constraint>& made);

  // Pockets, in pockets.cpp
  /// Removes those of the bodies that touch a pocket. If there are any, the others get an event of this kind now.
  bool take_by_pockets(const std::vector<Index>& bodies, EventQueue::Kind next);
  std::optional<ContactResult> touch_with_pocket(Index body);
  void remove(Index body);

  // Results, in report.cpp
  void describe_links(Result& result);
  double contact_energy(const std::vector<Constraint>& constraints);
  void describe_forces(const Constraint& constraint, Result& result);
  double kinetic_energy(const std::vector<Index>& bodies);
  std::vector<Index> moving_bodies() const;

  /// All that is not on the world.
  struct Books {
    /// The clock that callers see.
    double time = 0;
    Instant start;
    Instant last_event;
    /// A body this fast is being squeezed by moving walls.
    double crush_speed = infinity;
    std::uint64_t events_at_this_time = 0;
    std::uint64_t events_since_collision = 0;
    Averages averages;
    /// The averages hold only while all force is in impacts.
    bool only_impacts = true;
    bool has_pockets = false;
  };

  /// A recent copy, from which the same events lead to the present.
  struct Backup {
    std::unique_ptr<RigidEngine> engine;
    std::uint64_t events_since = 0;
    std::chrono::steady_clock::time_point renewal;
    /// False after a change from outside, and until an event or solve has ended.
    bool leads_here = false;
    /// The clocks before that event or solve.
    Instant now;
    double time = 0;
  };

  WorldState world_;
  Books books_;
  Backup backup_;

  BroadPhase broad_phase_{world_};
  TimeOfImpact time_of_impact_{world_};
  IslandBuilder island_builder_{world_};
  ImpactResolver impact_resolver_{world_};
  TaylorIntegrator integrator_{world_};
  SteppingIslandBuilder builder_{world_};
  MoreauJeanStep step_{world_};
  Group group_;
  std::vector<Index> leaders_;
};

} // namespace carom::detail
