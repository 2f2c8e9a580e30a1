#include "io/write/result_json.hpp"
#include "io/write/scene_json.hpp"

namespace carom {

void write_scene(std::ostream& out, const Scene& scene) { detail::SceneJson<double>(scene).write(out); }

void write_json(std::ostream& out, const Result& result, Listing listing) {
  detail::write_result(out, result, listing);
}

} // namespace carom
