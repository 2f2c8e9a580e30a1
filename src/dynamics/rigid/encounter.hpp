// What happens at one instant to a group of bodies in touch: an impact under the scene's law, if
// anything approaches, and then the choice of the contacts that last.
#pragma once

#include "dynamics/engine.hpp"
#include "dynamics/rigid/loads.hpp"
#include "resolver/body_problem.hpp"
#include "resolver/resolver.hpp"

namespace carom::detail {

class Encounter {
public:
  struct Outcome {
    /// False if no forces could keep the ties.
    bool settled = false;
    std::uint64_t collisions = 0;
    /// The friction solver's iterations, each counted once for each of its rows.
    std::uint64_t friction_work = 0;
    /// There was an impact, and no force will soon bring its contacts back.
    bool lively = false;
    /// The contacts that took an impulse, and the sum of each impulse times its span between the centres.
    std::vector<ContactResult> impacts;
    double virial = 0;
    std::uint64_t flights = 0;
  };

  explicit Encounter(Stage& stage) : stage_(stage), loads_(stage) {}

  /// Changes the bodies' velocities, and marks the ties that are held. Throws InputError at a crush.
  const Outcome& resolve(Group& group, Tally& tally);
  /// Only the impact.
  const Outcome& strike(Group& group, Tally& tally);

private:
  void start(const Group& group);
  /// Starts without the joints' redundant rows. `take_back` returns them to the group.
  void start_and_set_aside(Group& group);
  void take_back(Group& group);
  bool settle(Group& group, Tally& tally);
  void pose_impact(const Group& group);
  std::uint64_t step_budget(const Group& group) const;
  /// False if the solver failed or the budget ran out, and nothing has changed.
  bool follow_law(const Group& group, Tally& tally);
  void record_impact(const Tie& tie, const Row& row, double impulse, double after);
  void fix_gaps(Group& group);

  Stage& stage_;
  Loads loads_;
  std::vector<Row> rows_;
  /// The ties in the impact.
  std::vector<Index> struck_;
  /// With their places in the group.
  std::vector<std::pair<Index, Tie>> aside_;
  std::vector<RigidBody> bodies_;
  BodyProblem<double> builder_;
  Resolver<double> resolver_;
  Outcome outcome_;
};

} // namespace carom::detail
