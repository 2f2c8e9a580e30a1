// Each solid moves inside a shell, a box a skin wider than itself. Solids whose shells meet are a pair,
// and only pairs can touch. A skin thins in a crowd and thickens in empty space.
#pragma once

#include "dynamics/rigid/stage.hpp"

namespace carom::detail {

class Neighbours {
public:
  explicit Neighbours(Stage& stage) : stage_(stage) {}

  /// Makes the first shells and pairs.
  void start();

  /// Keeps the body's shells round its path, and says when to look again. New pairs are due at once.
  void follow(Index body);
  /// Makes its shells hold it wherever it goes within `reach`.
  void make_room(Index body, double reach);

private:
  struct Found {
    Index solid = 0;
    Vector shift;
  };

  bool needs_shells(const Mover& mover) const;
  /// How much farther its solids can go.
  double room(Index body);
  void renew(Index body, double least_skin);
  void file(Index index);
  void find_partners(Index index);
  void update_pairs(Index index);
  void remove_pair(Index index);

  Stage& stage_;
  std::vector<Found> found_;
};

} // namespace carom::detail
