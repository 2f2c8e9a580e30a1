#include "io/read/mesh_keys.hpp"

#include <limits>

namespace carom::detail {

namespace {

std::vector<TriangleMesh::Triangle> listed_triangles(const Fields<double>& fields) {
  std::vector<TriangleMesh::Triangle> triangles;
  for (const Tree& item : fields.list(fields.need("triangles"), "triangles")) {
    TriangleMesh::Triangle& triangle = triangles.emplace_back();
    for (std::size_t k = 0; k < 3; ++k) {
      const double index = fields.number(fields.list(item, "triangles", 3)[k], "triangles");
      if (!(index >= 0 && index <= std::numeric_limits<std::uint32_t>::max()) || index != std::floor(index))
        fields.fail(item, fmt::format("\"triangles\" holds {}, which is no index of a vertex.", index));
      triangle.at(k) = static_cast<std::uint32_t>(index);
    }
  }
  return triangles;
}

} // namespace

TriangleMesh read_mesh_keys(const Fields<double>& fields) {
  if (fields.dimension() == 2) return {}; // which the checks refuse in their own words
  double scale = 1;
  fields.read("scale", scale);
  if (!(scale > 0)) fields.fail(fields.need("scale"), fmt::format("\"scale\" is {}, but must be positive.", scale));
  const bool is_listed = fields.find("vertices") != nullptr || fields.find("triangles") != nullptr;
  const Tree& source = fields.need(is_listed ? "vertices" : "file");
  std::vector<Vector> vertices;
  std::vector<TriangleMesh::Triangle> triangles;
  if (is_listed) {
    if (fields.find("file") != nullptr) fields.fail(source, R"(it has a "file" and its own "vertices". Remove one.)");
    for (const Tree& point : fields.list(source, "vertices"))
      vertices.push_back(fields.vector(point, "vertices") * scale);
    triangles = listed_triangles(fields);
  } else if (fields.scene_file.empty()) {
    fields.fail(source,
                R"(only a scene that is a file can name a "file". Give the mesh's "vertices" and "triangles".)");
  }
  const std::string name = is_listed ? "" : fields.text(source, "file");
  try {
    return is_listed ? TriangleMesh(std::move(vertices), std::move(triangles))
                     : read_mesh(file_beside(name, fields.scene_file), scale);
  } catch (const InputError& error) {
    fields.fail(source, error.what());
  }
}

} // namespace carom::detail
