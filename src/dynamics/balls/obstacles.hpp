// The fixed bodies, as a ball sees them. They may move at a constant velocity, but not turn.
#pragma once

#include "collision/broad_phase/bounds_tree.hpp"
#include "dynamics/balls/balls.hpp"
#include "scene/model.hpp"

namespace carom::detail {

class Obstacles {
public:
  struct Contact {
    Index body = 0;
    /// Of unit length, from the ball.
    Vector normal;
    Vector velocity;
  };

  Obstacles(const Model<double>& model, Balls& balls);
  void attach(Balls& balls) { balls_ = &balls; }

  bool any_moving() const { return !moving_.empty(); }
  double fastest_speed() const;
  /// Tells how long the clock's origin is after the scene's start.
  void set_origin(double elapsed) { origin_ = elapsed; }

  /// Notes which obstacles reach into the ball's new shell.
  void survey(Index ball) {
    if (!pieces_.empty()) survey_pieces(ball);
  }

  /// The wait until the ball hits an obstacle or must look again; `horizon` or more if neither.
  double wait_for_hit(Index ball, double horizon);

  /// Those that the ball touches now, with seams hidden. Valid until the next call.
  const std::vector<Contact>& contacts(Index ball);

private:
  /// A piece, moved by `shift` from where the scene put it.
  struct Placed {
    Index piece = 0;
    Vector shift;
  };
  struct Approach;

  const Vector& velocity_of(Index piece) const { return velocities_[piece]; }
  void survey_pieces(Index ball);
  double shell_with_margin(Index ball) const;
  bool reaches_shell(Index ball, const Placed& placed) const;
  void place_nearby(Index ball, double horizon);
  double wait_for_piece(const Approach& approach, const Placed& placed, double horizon) const;
  std::optional<Vector> covering_normal(const Approach& approach, const Placed& placed, const Nearest<double>& corner,
                                        double wait) const;

  const Model<double>& model_;
  Balls* balls_;
  std::vector<Piece<double>> pieces_;
  std::vector<Vector> velocities_;
  /// The largest coordinate of each piece, which sets its round-off.
  std::vector<double> extents_;
  std::vector<Index> still_planes_;
  std::vector<Index> moving_;
  BoundsTree still_;
  double origin_ = 0;
  /// How often a ball must look for the next image of a moving obstacle.
  double revisit_ = infinity;
  /// By ball, of those that stand still and are no planes. Empty if there are none.
  std::vector<std::vector<Placed>> in_shell_;

  std::vector<Placed> nearby_;
  std::vector<Touch<double>> touches_;
  std::vector<Contact> contacts_;
};

} // namespace carom::detail
