// Finds the bodies that must step together: all that could reach each other within one step.
#pragma once

#include "dynamics/rigid/group.hpp"
#include "dynamics/rigid/neighbours.hpp"

namespace carom::detail {

class Crowd {
public:
  explicit Crowd(Stage& stage) : stage_(stage), neighbours_(stage) {}

  void gather(Index body);

  Group group;
  /// For each body, how far it may go.
  std::vector<double> reaches;
  std::vector<NearPair> pairs;
  /// Crowds in the middle of a step that are within reach. Until they end it, the rest is incomplete.
  std::vector<Index> busy;
  double longest_step = infinity;

private:
  double reach_of(Index body);
  void consider(Index pair, Index member, Index other);

  Stage& stage_;
  Neighbours neighbours_;
  std::vector<Separation> separations_;
};

} // namespace carom::detail
