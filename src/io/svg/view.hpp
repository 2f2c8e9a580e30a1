// From where a scene is seen. There is no perspective.
#pragma once

#include "carom/scene.hpp"
#include "collision/broad_phase/bounds.hpp"

namespace carom::detail {

struct View {
  enum class Kind : std::uint8_t {
    flat,
    /// Smooth balls in 3D, at a slant and unshaded.
    sketch,
    /// Balls that stay near a floor.
    above,
    /// At a slant, with gravity pointing down the page.
    solid,
  };

  Kind kind = Kind::flat;
  Vector right{1, 0, 0};
  Vector down{0, -1, 0};
  /// Towards the eye.
  Vector toward{0, 0, 1};
  /// The axis that is nearest to opposing gravity.
  Vector up{0, 0, 1};

  /// `region` is all that the picture must hold.
  static View of(const Scene& scene, const Bounds& region);

  bool is_shaded() const { return kind == Kind::above || kind == Kind::solid; }
};

/// Whether the scene's view is shaded, whatever its region.
bool needs_shading(const Scene& scene);

/// Fixed from the start, unlike a body that a pocket has stopped.
inline bool is_scenery(const Body& body) { return body.fixed || body.shape.kind == ShapeKind::plane; }

/// The number of bodies that decides whether there is room for names, arrows and trails.
std::size_t crowd_of(const Scene& scene);

} // namespace carom::detail
