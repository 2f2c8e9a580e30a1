// One time step of a large island. It has the two halves of `MoreauJeanStep`, but its cost is linear in the bodies.
//
// The rows are made once, for where the bodies are predicted to end, and are solved by sweeps. The true shapes are then
// checked, and only pairs that overlap too deeply get new rows. The second half goes on with the same ones.
#pragma once

#include "dynamics/rigid/time_stepping/pile_contacts.hpp"
#include "dynamics/rigid/time_stepping/step_blows.hpp"

namespace carom::detail {

class PileStep {
public:
  /// Is told how far each body is going, and may add to the plan's pairs. False if one goes too far.
  using MakeRoom = std::function<bool(const StepFrame&)>;

  explicit PileStep(const WorldState& world) : frame_(world) {}

  /// As `MoreauJeanStep::take`.
  bool take(const Island& island, double duration, StepOutcome& outcome, const MakeRoom& make_room = {});
  /// The deepest overlap with the island's bodies so placed, as a share of what its plan allows.
  double overlap_at(const Island& island, const std::vector<Motion>& motions);

  /// After a step: the pairs, each with the axis that keeps it apart at the end.
  const StepFrame& frame() const { return frame_; }

private:
  /// How the last search for a pair's contacts ended.
  enum class Look : std::uint8_t { none, done, deep };

  template <class Contacts> bool take(Contacts& contacts, StepOutcome& outcome, const MakeRoom& make_room);
  template <class Contacts> void kick(Contacts& contacts, bool at_end);
  template <class Contacts> Look find_contacts(Contacts& contacts, Index index, double margin, bool warm);
  template <class Contacts> void find_deep_contacts(Contacts& contacts, Index index, double margin, bool warm);
  /// `margin_of(index)` is empty for a pair that needs no look.
  template <class Contacts, class Margin>
  void find_all_contacts(Contacts& contacts, const Margin& margin_of, bool warm);
  template <class Contacts> void find_first_contacts(Contacts& contacts);
  template <class Contacts> void place(const Contacts& contacts);
  template <class Contacts> double check_pairs(Contacts& contacts);
  bool is_unmended();
  void predict();
  void take_in_far_pairs();
  double travel(const PlannedPair& pair) const;
  /// A bound on its gap now.
  double clearance(Index index) const;
  void note_gap(Index index, double gap);
  double harmless_energy() const;
  SweepGoal goal(bool second_half) const;
  Vector precession(Index slot, const Pose<double>& pose, const Vector& spin) const;

  StepFrame frame_;
  StepBlows blows_{frame_};
  /// For each body: its mean velocity in the first half, and that at the end in the second.
  std::vector<Twist> predicted_;
  PileContacts<2> flat_contacts_{frame_, predicted_};
  PileContacts<3> solid_contacts_{frame_, predicted_};

  /// For each body: the most that turning has moved its surface, and the sum of its moves from try to try.
  std::vector<double> swings_;
  std::vector<double> wanderings_;
  /// For each pair, its gap when that was last found, with its bodies' wanderings until then.
  std::vector<double> clearances_;
  /// And the margin of that look.
  std::vector<std::pair<Look, double>> looks_;
  double most_rebound_ = 0;
  /// The plan's pairs that the frame knows of.
  std::size_t known_pairs_ = 0;
};

} // namespace carom::detail
