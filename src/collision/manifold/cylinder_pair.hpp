// A cylinder against any piece. Each pair of their parts gives one direction, and the best of those keeps them apart.
// The contacts are the pairs of parts that are as near as that, along much the same direction.
#pragma once

#include "collision/manifold/convex.hpp"
#include "collision/manifold/meeting.hpp"

namespace carom::detail {

/// A cap that lies flat rests on so many spots of its rim.
inline constexpr Index ring_spots = 8;

class CylinderPair {
public:
  struct Contact {
    Feature feature;
    ConvexPair::Point point;
    /// As a Touch has it.
    bool on_ring = false;
  };

  explicit CylinderPair(const ConvexPair& pair) : pair_(pair) {}

  /// As a ConvexPair's. A face with a gap above `enough` will do, and any other gap is the true distance.
  Separation separations(double enough, std::vector<Separation>& all) const;
  /// Those that touch now.
  std::vector<Contact> touches(const Separation& separation, double touch) const;
  /// Those that stay of use while the pieces move a little.
  std::vector<Contact> step_contacts(const Separation& separation, const Nearness& near) const;

private:
  ConvexPair pair_;
};

/// The angle at which a cylinder has its spot in this direction from its axis.
double spot_angle(const Vector& axis, const Vector& first_spot, const Vector& direction);

} // namespace carom::detail
