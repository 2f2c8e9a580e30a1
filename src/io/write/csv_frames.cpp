#include "io/write/csv_cells.hpp"
#include "io/write/format.hpp"
#include "storage/record.hpp"
#include "storage/text_stream.hpp"

namespace carom::detail {
namespace {

class CsvFrames : public Output::Format {
public:
  using Format::Format;

  bool grows() const override { return true; }
  void persist(Archive& archive) override { Record{archive}(started_, turning_, oriented_); }

  void add_frame(const Moment& moment) override {
    const int dimension = moment.scene.dimension;
    if (!started_) write_header(file.stream(), moment.scene);
    TextStream out(file);
    for_each_listed(moment, [&](std::size_t body) {
      const BodyState state = moment.state(body);
      out << moment.time << ',' << text_cell(moment.name(body));
      out.add_vector(',', state.position, dimension);
      out.add_vector(',', state.velocity, dimension);
      out << ',';
      if (const double radius = moment.radius(body); radius > 0) out << radius;
      out << ',' << moment.mass(body);
      if (turning_ && dimension == 2) out << ',' << state.angle << ',' << state.spin.z;
      if (turning_ && dimension == 3) out.add_vector(',', state.spin);
      const Quaternion& turn = state.orientation;
      if (oriented_) out << ',' << turn.w << ',' << turn.x << ',' << turn.y << ',' << turn.z;
      out.end_line();
    });
    out.flush();
  }

private:
  void write_header(std::ostream& out, const Scene& scene) {
    started_ = true;
    oriented_ = has_turning_solids(scene);
    turning_ =
        oriented_ || has_friction(scene) || std::any_of(scene.bodies.begin(), scene.bodies.end(), [](const Body& body) {
          return !is_fixed(body) && (body.shape.kind != ShapeKind::ball || !is_zero(body.spin) || body.angle != 0);
        });
    out << "time,name" << headings("", scene.dimension) << headings("v", scene.dimension) << ",radius,mass";
    if (turning_) out << (scene.dimension == 2 ? ",angle,spin" : headings("spin_", 3));
    if (oriented_) out << ",orientation_w" << headings("orientation_", 3);
    out << '\n';
  }

  bool started_ = false;
  bool turning_ = false;
  bool oriented_ = false;
};

} // namespace

std::unique_ptr<Output::Format> csv_frames(const std::filesystem::path& path) {
  return std::make_unique<CsvFrames>(path);
}

} // namespace carom::detail
