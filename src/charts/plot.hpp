// A graph of curves, as SVG.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace carom::detail {

struct Plot {
  struct Curve {
    enum class Style : std::uint8_t {
      line,
      dots,
      /// The two dashed ones are for theory, and may leave the frame.
      dashed,
      dotted,
    };

    std::string label;
    std::string_view color;
    /// A point that is NaN, or not positive on a logarithmic axis, is left out.
    std::vector<double> x;
    std::vector<double> y;
    Style style = Style::line;
    /// Drawn as a band round a line, and as bars on dots.
    std::vector<double> errors{};
  };

  struct Scale {
    std::string label;
    bool logarithmic = false;
    bool from_zero = false;
  };

  std::string title;
  std::string subtitle{};
  Scale x;
  Scale y;
  std::vector<Curve> curves{};

  std::string svg() const;
};

} // namespace carom::detail
