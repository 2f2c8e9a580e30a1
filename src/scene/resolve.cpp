#include "scene/scene_impact.hpp"

namespace carom {

Result resolve(Scene scene) {
  const detail::Model<double> model(std::move(scene));
  detail::Resolver<double> resolver;
  return detail::SceneImpact<double>(model).resolve(model.scene().options, resolver);
}

} // namespace carom
