// How the free bodies turn, in a world with friction or with shapes. A body that is no ball is a *solid*. To the cells,
// the shells and the scan it is the ball about its centre of mass that holds it.
#pragma once

#include "carom/world.hpp"
#include "collision/manifold/convex.hpp"
#include "collision/shapes/inertia_tensor.hpp"
#include "numeric/large_array.hpp"
#include "numeric/series.hpp"
#include "system/compiler.hpp"

namespace carom::detail {

class Archive;
class WorldModel;

/// A convex piece, in a frame that turns with its body.
struct Lump {
  Convex convex;
  /// Of a ball that holds it.
  Vector centre;
  double bound = 0;
  /// Of each corner, from the frame's origin.
  std::vector<double> arms;
  double longest_arm = 0;

  static Lump of(const Piece<double>& piece);
};

/// What a solid is.
struct Form {
  std::vector<Lump> lumps;
  /// Of the ball about its centre of mass that holds it.
  double radius = 0;
  Inertia inertia;
  /// Only if its moments differ, so that it tumbles.
  std::optional<InertiaTensor> tensor;

  static std::shared_ptr<const Form> of(const WorldModel& model, Index id);
};

struct Rotor {
  Vector spin;
  double since = 0;
  double angle = 0;
  Quaternion orientation;
};

/// A solid's turning at one moment, with bounds that hold until it must be restarted.
struct Turn {
  /// Its origin is zero.
  Pose<double> pose;
  Vector spin;
  double top_spin = 0;
  /// The most acceleration that it gives a point, for each length of the point's arm.
  double whirl = 0;
};

class Rotors {
public:
  explicit Rotors(int dimension) : dimension_(dimension) {}

  bool empty() const { return rotors_.empty(); }
  bool has_solids() const { return !solids_.empty(); }
  /// Null for a ball.
  const Form* form(Index ball) const { return has_solids() ? solids_[ball].form.get() : nullptr; }

  /// It becomes the last.
  void add(const BodyState& state, double now, std::shared_ptr<const Form> form);
  /// The last takes its index.
  void remove(Index ball);
  void set(Index ball, const Rotor& rotor);
  void set_spin(Index ball, double now, const Vector& spin) {
    Rotor rotor = at(ball, now);
    rotor.spin = spin;
    set(ball, rotor);
  }
  void move_origin(double to);

  Rotor at(Index ball, double time) const;
  Vector spin(Index ball, double time) const { return tumbles(ball) ? at(ball, time).spin : rotors_[ball].spin; }
  Turn turn(Index ball, double time) const;
  bool tumbles(Index ball) const { return has_solids() && solids_[ball].tumble; }
  /// By when one that tumbles must be `set` again.
  double end_of_tumble(Index ball) const;

  void prefetch(Index ball) const {
    fetch_early(&rotors_[ball].spin);
    fetch_early(&rotors_[ball].orientation.z);
  }

  /// `form_of` gives each ball's, to load.
  void persist(Archive& archive, Index count, const std::function<std::shared_ptr<const Form>(Index)>& form_of);

private:
  /// Euler's equations and the orientation, as series in the radians of its starting spin.
  struct Tumble {
    Tumble(const InertiaTensor& tensor, const Rotor& start);

    double rate = 0;
    double span = 0;
    Series<double> scalar;
    Series<Vector> axis;
    /// In its own frame, over `rate`.
    Series<Vector> spin;
    double top_spin = 0;
    double whirl = 0;
  };
  struct Solid {
    std::shared_ptr<const Form> form;
    std::shared_ptr<const Tumble> tumble{};
    /// Of its rotor's angle. A small turn from there is quick to find.
    SineCosine facing{};
  };

  int dimension_;
  LargeArray<Rotor> rotors_;
  /// By ball. Empty if there has been none.
  std::vector<Solid> solids_;
};

} // namespace carom::detail
