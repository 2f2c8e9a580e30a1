// The page of a picture, with the names, links and arrows that are drawn on it.
#pragma once

#include "carom/scene.hpp"
#include "collision/shapes/piece.hpp"
#include "io/svg/view.hpp"

namespace carom::detail {

/// Colours that the colour-blind can tell apart (Okabe and Ito).
namespace ink {
inline constexpr std::string_view body = "#a6d4f2";
inline constexpr std::string_view fixed = "#c4c9cf";
inline constexpr std::string_view line = "#33404d";
inline constexpr std::string_view before = "#7d8793";
inline constexpr std::string_view after = "#d55e00";
inline constexpr std::string_view contact = "#009e73";
inline constexpr std::string_view hole = "#14181d";
inline constexpr std::string_view sensor = "rgba(0,158,115,.2)";
inline constexpr std::string_view mark = "#5b6673";
} // namespace ink

std::string xml_text(std::string_view text);
std::string pixel_pair(const Vector& pixel);

class Canvas {
public:
  static constexpr double page_width = 880;

  struct Key {
    std::string_view color;
    std::string label;
    bool arrow = true;
  };

  /// A joint or a spring.
  struct Link {
    std::array<std::size_t, 2> bodies{};
    std::array<Vector, 2> ends{};
    bool spring = false;
    /// Of a rope, which sags when its ends are nearer.
    double length = 0;
  };

  /// Fits `region` to the page.
  Canvas(const Scene& scene, const Bounds& region);

  /// All that the scene's bodies, joints and domain take up.
  static Bounds region_of(const Scene& scene);
  /// Not for planes.
  static Bounds region_of(const Body& body, int dimension);

  const Scene& scene() const { return scene_; }
  const Bounds& region() const { return region_; }
  const View& view() const { return view_; }
  /// Whether balls carry a mark.
  bool shows_spin() const { return shows_spin_; }

  /// In pixels.
  Vector projected(const Vector& vector) const;
  /// The pixel of the world's origin.
  const Vector& origin() const { return shift_; }
  /// In pixels, as "x,y".
  std::string at(const Vector& point) const;
  std::string offset(const Vector& vector) const;
  double pixels(double length) const { return length * scale_; }

  /// A closed outline as brief path data, to a fraction of a pixel.
  std::string short_path(const std::vector<Vector>& corners, const Vector& origin) const;

  /// The head of the file, the domain and the planes that stand still.
  std::string begin(const std::string& subtitle, const std::vector<Key>& keys) const;
  static std::string end() { return "</g>\n</svg>\n"; }

  std::string label(std::size_t body) const;
  /// Every name, in place.
  std::string labels() const;

  std::vector<Link> links() const;
  /// The animations go inside the elements that draw its line and its ends.
  std::string link(const Link& link, std::string_view line_animation = "", std::string_view ends_animation = "") const;
  std::string line_path(const Link& link) const;
  std::string ends_path(const Link& link) const;

  /// The outline of an arrow from the pixel 0,0, as path data.
  std::string arrow_path(const Vector& vector, double weight = 1) const;
  std::string arrow(const Vector& from, const Vector& vector, std::string_view color, double weight = 1) const;
  /// An arc round `centre`, of up to three quarters of a turn for a `share` of 1 or -1.
  std::string spin_arrow(const Vector& centre, double radius, double share, std::string_view color) const;

private:
  std::string domain() const;

  const Scene& scene_;
  Bounds region_;
  View view_;
  std::size_t crowd_;
  bool shows_spin_;
  double scale_ = 1;
  Vector shift_;
  double height_ = 0;
  double line_width_ = 1;
};

} // namespace carom::detail
