#include "io/write/result_json.hpp"
#include "io/write/scene_json.hpp"

namespace carom {

void write_scene(std::ostream& out, const Scene& scene) { detail::SceneJson<double>(scene).write(out); }

void write_json(std::ostream& out, const Result& result, Listing listing) {
  detail::JsonBlock top(out);
  detail::add_result(top, result, listing);
  top.close();
  out << '\n';
}

} // namespace carom
