// Each collider moves inside a fat box, a box a skin wider than itself. Colliders whose fat boxes meet are a pair,
// and only pairs can touch. A skin thins among many neighbours and thickens in empty space.
#pragma once

#include "dynamics/rigid/collision/facet_scout.hpp"
#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

class BroadPhase {
public:
  explicit BroadPhase(WorldState& world) : world_(world) {}

  /// Makes the body's fat boxes and pairs, which are due at once.
  void add(Index body);
  void remove(Index body);
  /// For a fixed body whose motion has been set. The pairs that it still has keep what they know.
  void change_course(Index body);

  /// Keeps the body's fat boxes round its path, and says when to look again. New pairs are due at once.
  void follow(Index body);
  /// Makes its fat boxes hold it wherever it goes within `reach`.
  void make_room(Index body, double reach);
  /// Pairs it with the facets within `reach`, of the meshes that its fat boxes meet.
  void cover_meshes(Index body, double reach);
  void look_for_facets(Index scout) { scout_.look(scout); }
  /// Whether they hold it on its way. It writes nothing if the body's motion is of now.
  bool encloses(Index body, const Twist& displacement);
  /// Makes them hold each body on its way, and for a while after if it goes on so.
  void enclose(const std::vector<std::pair<Index, Twist>>& moves);

private:
  struct Found {
    Index collider = 0;
    Vector shift;
    bool is_paired = false;
  };

  bool needs_fat_boxes(const BodySim& sim) const;
  /// How much farther its colliders can go.
  double room(Index body);
  /// The fat boxes lie `ahead` of the colliders.
  void refile(Index body, double least_skin, const Vector& ahead = {});
  void renew(Index body, double least_skin);
  void file(Index index, const Vector& ahead = {});
  /// It writes nothing to the world once the planes are placed.
  void find_partners(Index index, std::vector<Found>& found);
  void pair_with(Index index, std::vector<Found>& found);
  void update_pairs(Index index);
  bool can_meet(Index a, Index b) const;
  /// Whether the box stays clear of the plane.
  bool is_clear(const Bounds& box, Index plane);
  void add_pair(Index index, Index other, const Vector& shift);
  void update_plane(Index plane);

  WorldState& world_;
  FacetScout scout_{world_};
  std::vector<Found> found_;
  /// The colliders of an `enclose`, and the partners of each.
  std::vector<Index> refiled_;
  std::vector<std::vector<Found>> partners_;
};

} // namespace carom::detail
