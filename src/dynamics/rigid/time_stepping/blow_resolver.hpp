// Takes a few contacts through the scene's law, at one instant within a time step.
#pragma once

#include "dynamics/rigid/time_stepping/step_frame.hpp"
#include "resolver/body_problem.hpp"
#include "resolver/resolver.hpp"

namespace carom::detail {

class BlowResolver {
public:
  struct Contact {
    const StepPair* pair = nullptr;
    StepPoint point;
    /// On the pair's b.
    Vector impulse{};
  };
  struct Party {
    Index slot = 0;
    Twist before;
    Twist after;
  };

  explicit BlowResolver(StepFrame& frame) : frame_(frame) {}

  // The blow, with each body that it names. They are being tried where they are at its time.
  std::vector<Contact> contacts;
  std::vector<const Constraint*> links;
  std::vector<Party> parties;

  void clear();
  /// Its place among the parties, or `no_index`.
  Index find(Index slot) const;
  void add_party(Index slot, const Twist& velocity);
  /// Finds the impulses and the velocities after. False if the law has no answer within a step's budget.
  bool resolve();

private:
  /// False if the rebound would add energy.
  bool resolve_one_contact();
  bool resolve_by_law();

  StepFrame& frame_;
  /// By slot.
  std::vector<Index> places_;
  std::vector<RigidBody> bodies_;
  BodyProblem<double> builder_;
  Resolver<double> resolver_;
};

} // namespace carom::detail
