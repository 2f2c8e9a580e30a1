// A request's scene, in any number type.
#pragma once

#include "commands.hpp"
#include "scene/keywords.hpp"

#include <istream>
#include <iterator>

namespace carom::cli {

template <class Read, class Parse> auto find_scene(const Request& request, std::istream& in, Read read, Parse parse) {
  if (request.scene == "-") return parse(std::string(std::istreambuf_iterator<char>(in), {}), scene_label(request));
  return frontend::find_scene(request.scene, read, parse);
}

template <class Real, class Parse> void apply_flags(const Request& request, BasicScene<Real>& scene, Parse parse) {
  ImpactOptions& options = scene.options;
  if (request.law) options.law = law_named(*request.law);
  if (request.restitution) {
    flag_number("--restitution", *request.restitution, 0, 1, "from 0 to 1");
    scene.restitution = parse(*request.restitution);
  }
  if (request.friction) {
    flag_number("--friction", *request.friction, 0, 1e6, "from 0 to 1e6");
    scene.friction = parse(*request.friction);
  }
  if (request.touch) scene.touch = flag_number("--touch", *request.touch, 0, 0.1, "from 0 to 0.1");
  if (request.accuracy)
    scene.accuracy = flag_number("--accuracy", *request.accuracy, 1e-12, 1e-2, "from 1e-12 to 1e-2");
  scene.stepping = scene.stepping && !request.no_stepping;
  options.trace = request.trace;

  if (request.seed)
    options.seed = static_cast<std::uint64_t>(flag_number("--seed", *request.seed, 0, 1e15, "from 0 to 1e15"));
  if (request.order) options.order = detail::order_named(*request.order, "--order");
  options.separate_joints = options.separate_joints || request.separate_joints;
  options.last_pass = options.last_pass && !request.no_last_pass;
}

} // namespace carom::cli
