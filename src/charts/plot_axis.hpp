#pragma once

#include <string>
#include <vector>

namespace carom::detail {

/// A scale that takes in some values, with round numbers for its ticks.
class PlotAxis {
public:
  struct Tick {
    double value = 0;
    /// As SVG. A minor tick has none.
    std::string label;
  };

  /// On a logarithmic axis both ends must be positive. With `padded`, the ends leave some room.
  PlotAxis(double low, double high, bool logarithmic, bool padded);

  /// From 0 at the low end to 1 at the high end.
  double place(double value) const;
  std::vector<Tick> ticks() const { return logarithmic_ ? decade_ticks() : even_ticks(); }

private:
  std::vector<Tick> even_ticks() const;
  std::vector<Tick> decade_ticks() const;

  bool logarithmic_;
  /// Logarithms, if the axis is of that kind.
  double low_;
  double high_;
};

} // namespace carom::detail
