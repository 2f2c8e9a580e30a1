#include "charts/plot.hpp"

#include "charts/plot_axis.hpp"
#include "io/svg/canvas.hpp"

#include <fmt/format.h>

namespace carom::detail {
namespace {

using CurveStyle = Plot::Curve::Style;

constexpr double plot_width = 760;
constexpr double frame_left = 88;
constexpr double frame_right = plot_width - 36;
constexpr double frame_top = 66;
constexpr double frame_bottom = 436;
constexpr double legend_top = frame_bottom + 72;
constexpr double legend_row = 20;

struct PlotPoint {
  double x = 0;
  double y = 0;
  double error = 0;
};

std::vector<PlotPoint> points_of(const Plot& plot, const Plot::Curve& curve) {
  const auto shows = [](const Plot::Scale& scale, double value) {
    return std::isfinite(value) && (!scale.logarithmic || value > 0);
  };
  std::vector<PlotPoint> points;
  for (std::size_t k = 0; k < curve.x.size(); ++k) {
    const double error = k < curve.errors.size() && std::isfinite(curve.errors[k]) ? curve.errors[k] : 0;
    if (shows(plot.x, curve.x[k]) && shows(plot.y, curve.y[k])) points.push_back({curve.x[k], curve.y[k], error});
  }
  return points;
}

/// Of the measured points. Empty if there are none.
Bounds plotted_region(const Plot& plot) {
  Bounds region;
  for (const Plot::Curve& curve : plot.curves) {
    if (curve.style == CurveStyle::dashed || curve.style == CurveStyle::dotted) continue;
    for (const auto& [x, y, error] : points_of(plot, curve)) {
      region.include(Vector{x, y + error});
      region.include(Vector{x, y > error ? y - error : y});
    }
  }
  if (region.empty()) return region;
  if (plot.x.from_zero && !plot.x.logarithmic) region.min.x = 0;
  if (plot.y.from_zero && !plot.y.logarithmic) region.min.y = 0;
  return region;
}

std::string stroke_of(const Plot::Curve& curve) {
  const char* dashes = curve.style == CurveStyle::dotted ? "2 3" : "7 4";
  return fmt::format(R"(fill="none" stroke="{}" stroke-linejoin="round" {})", curve.color,
                     curve.style == CurveStyle::line
                         ? R"(stroke-width="1.6")"
                         : fmt::format(R"(stroke-width="1.3" stroke-dasharray="{}")", dashes));
}

std::string plot_dot(const Plot::Curve& curve, const Vector& pixel) {
  return fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{}" fill="{}"/>)", pixel.x, pixel.y,
                     curve.x.size() == 1 ? 4 : 2.6, curve.color);
}

class PlotFrame {
public:
  PlotFrame(const Plot& plot, const Bounds& region)
      : plot_(plot), x_(region.min.x, region.max.x, plot.x.logarithmic, plot.x.logarithmic),
        y_(region.min.y, region.max.y, plot.y.logarithmic, true) {}

  std::string grid() const {
    std::string lines;
    std::string marks;
    std::string labels;
    for (const auto& [value, label] : x_.ticks()) {
      const double x = pixel(value, 1).x;
      marks += fmt::format("M{:.1f},{}v{}", x, frame_bottom, label.empty() ? 3 : 6);
      if (label.empty()) continue;
      lines += fmt::format("M{:.1f},{}V{}", x, frame_top, frame_bottom);
      labels += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x, frame_bottom + 22, label);
    }
    for (const auto& [value, label] : y_.ticks()) {
      const double y = pixel(1, value).y;
      marks += fmt::format("M{},{:.1f}h-{}", frame_left, y, label.empty() ? 3 : 6);
      if (label.empty()) continue;
      lines += fmt::format("M{},{:.1f}H{}", frame_left, y, frame_right);
      labels += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", frame_left - 10, y + 4, label);
    }
    return fmt::format("<path d=\"{}\" stroke=\"#e6e9ec\"/>\n<path d=\"{}\" stroke=\"{}\"/>\n{}\n", lines, marks,
                       ink::line, labels);
  }

  std::string drawn(const Plot::Curve& curve) const {
    const std::vector<PlotPoint> points = points_of(plot_, curve);
    if (points.empty()) return "";
    return curve.style == CurveStyle::dots || (points.size() == 1 && curve.style == CurveStyle::line)
               ? as_dots(curve, points)
               : as_line(curve, points);
  }

private:
  /// What is far outside the frame is drawn nearer, since viewers drop lines of a huge length.
  Vector pixel(double x, double y) const {
    return {frame_left + (frame_right - frame_left) * std::clamp(x_.place(x), -20.0, 20.0),
            frame_bottom - (frame_bottom - frame_top) * std::clamp(y_.place(y), -20.0, 20.0)};
  }

  std::string as_dots(const Plot::Curve& curve, const std::vector<PlotPoint>& points) const {
    std::string bars;
    std::string dots;
    for (const auto& [x, y, error] : points) {
      if (error > 0) bars += fmt::format("M{}V{:.2f}", pixel_pair(pixel(x, y - error)), pixel(x, y + error).y);
      dots += plot_dot(curve, pixel(x, y));
    }
    return (bars.empty() ? "" : fmt::format(R"(<path d="{}" stroke="{}"/>)", bars, curve.color)) + dots + '\n';
  }

  std::string as_line(const Plot::Curve& curve, const std::vector<PlotPoint>& points) const {
    std::string line;
    for (const PlotPoint& point : points) line += pixel_pair(pixel(point.x, point.y)) + ' ';
    line = fmt::format("<polyline points=\"{}\" {}/>\n", line, stroke_of(curve));
    if (std::none_of(points.begin(), points.end(), [](const PlotPoint& point) { return point.error > 0; })) return line;
    std::string band;
    for (const PlotPoint& point : points) band += pixel_pair(pixel(point.x, point.y + point.error)) + ' ';
    for (auto point = points.rbegin(); point != points.rend(); ++point)
      band += pixel_pair(pixel(point->x, point->y - point->error)) + ' ';
    return fmt::format("<polygon points=\"{}\" fill=\"{}\" opacity=\"0.25\"/>\n", band, curve.color) + line;
  }

  const Plot& plot_;
  PlotAxis x_;
  PlotAxis y_;
};

} // namespace

std::string Plot::svg() const {
  const double middle = (frame_left + frame_right) / 2;
  const Bounds region = plotted_region(*this);
  std::string body;
  std::size_t keys = 0;
  if (region.empty()) {
    body = fmt::format("<text x=\"{}\" y=\"{}\" text-anchor=\"middle\">This run gave no values.</text>\n", middle,
                       (frame_top + frame_bottom) / 2);
  } else {
    const PlotFrame frame(*this, region);
    std::string legend;
    body = frame.grid() + "<g clip-path=\"url(#frame)\">\n";
    for (const Curve& curve : curves) {
      const std::string drawn = frame.drawn(curve);
      if (drawn.empty()) continue;
      body += drawn;
      const std::size_t row = keys / 2;
      const Vector key{keys++ % 2 == 0 ? frame_left : middle, legend_top + legend_row * static_cast<double>(row)};
      legend += curve.style == CurveStyle::dots
                    ? plot_dot(curve, key + Vector{13, -4})
                    : fmt::format(R"(<path d="M{},{}h26" {}/>)", key.x, key.y - 4, stroke_of(curve));
      legend += fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", key.x + 34, key.y, xml_text(curve.label));
    }
    body += "</g>\n" + legend;
  }
  const std::size_t legend_rows = (keys + 1) / 2;
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="system-ui, sans-serif" font-size="13" fill="{ink}">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{left}" y="28" font-size="17" font-weight="600">{title}</text>
<text x="{left}" y="48">{subtitle}</text>
<clipPath id="frame"><rect {frame}/></clipPath>
{body}<rect {frame} fill="none" stroke="{ink}"/>
<text x="{middle}" y="{below}" text-anchor="middle">{x}</text>
<text transform="translate(20,{centre}) rotate(-90)" text-anchor="middle">{y}</text>
</svg>
)svg",
      fmt::arg("width", plot_width), fmt::arg("height", legend_top + legend_row * static_cast<double>(legend_rows)),
      fmt::arg("ink", ink::line), fmt::arg("title", xml_text(title)), fmt::arg("subtitle", xml_text(subtitle)),
      fmt::arg("frame", fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", frame_left, frame_top,
                                    frame_right - frame_left, frame_bottom - frame_top)),
      fmt::arg("left", frame_left), fmt::arg("body", body), fmt::arg("middle", middle),
      fmt::arg("below", frame_bottom + 44), fmt::arg("centre", (frame_top + frame_bottom) / 2),
      fmt::arg("x", xml_text(x.label)), fmt::arg("y", xml_text(y.label)));
}

} // namespace carom::detail
