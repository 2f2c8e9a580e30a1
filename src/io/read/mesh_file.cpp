// CGAL reads the vertices and the faces, and faces of more than three corners are cut up here.
#include "io/read/mesh_file.hpp"

#include "collision/shapes/polygon.hpp"
#include "numeric/limits.hpp"
#include "text/words.hpp"

#ifndef __EMSCRIPTEN__
#include <CGAL/IO/OBJ.h>
#include <CGAL/IO/STL.h>
#endif

#include <algorithm>
#include <map>
#include <sstream>

namespace carom {

namespace detail {

namespace {

struct MeshPoint : std::array<double, 3> {};

struct Soup {
  std::vector<MeshPoint> points;
  std::vector<std::vector<int>> faces;
};

#ifdef __EMSCRIPTEN__

Soup read_soup(const Input& /*input*/, bool /*is_obj*/) { refuse("the lab reads no mesh files."); }

#else

std::istream& operator>>(std::istream& in, MeshPoint& point) { return in >> point[0] >> point[1] >> point[2]; }

/// CGAL takes only spaces between a face's corners, no line that is continued, and no loose edges.
std::string plain_obj(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool has_line_feed = i + 1 < text.size() && text[i + 1] == '\n';
    if (text[i] == '\r') text[i] = has_line_feed ? ' ' : '\n';
    if (text[i] == '\t') text[i] = ' ';
    if ((i == 0 || text[i - 1] == '\n') && (text.compare(i, 2, "l ") == 0 || text.compare(i, 3, "mg ") == 0))
      text[i] = '#';
    if (text[i] != '\n' || i == 0) continue;
    if (const std::size_t last = text.find_last_not_of(' ', i - 1); last != std::string::npos && text[last] == '\\') {
      const std::size_t start = text.rfind('\n', last) + 1;
      if (text[start] == 'f' || text[start] == 'v') text[last] = text[i] = ' ';
    }
  }
  return text;
}

Soup read_obj(const std::string& bytes) {
  const std::string text = plain_obj(bytes);
  std::istringstream in(text);
  Soup soup;
  // What is wrong with a file that was read to its end, the faces show.
  if (CGAL::IO::read_OBJ(in, soup.points, soup.faces) || (in.eof() && in.fail())) return soup;
  const std::string_view read(text.data(), in.eof() ? text.size() : static_cast<std::size_t>(in.tellg()) - 1);
  const std::string_view line = trimmed(read.substr(read.rfind('\n') + 1));
  refuse("line {} {}", 1 + std::count(read.begin(), read.end(), '\n'),
         line.starts_with("v ") ? "is a vertex without three numbers. Their decimal mark must be a point."
                                : "is none that an OBJ file has. Export the mesh again.");
}

Soup read_stl(const std::string& bytes) {
  // Some old programs write the words of a text file in capitals.
  std::istringstream in(bytes.find("ENDSOLID") == std::string::npos ? bytes : lower_case(bytes));
  Soup soup;
  if (CGAL::IO::read_STL(in, soup.points, soup.faces)) return soup;
  refuse("it is cut short, or is not an STL file. Export the mesh again.");
}

Soup read_soup(const Input& input, bool is_obj) {
  // Names and comments may be in any code page, and only a mark says that the numbers are in another.
  std::string bytes = input.bytes();
  if (bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    bytes = input.text();
  return is_obj ? read_obj(bytes) : read_stl(bytes);
}

#endif

/// It is cut into convex parts as it looks along its normal.
void add_face(const std::vector<Vector>& vertices, const std::vector<Index>& face,
              std::vector<TriangleMesh::Triangle>& triangles) {
  const auto add_fan = [&](const std::vector<Index>& part) {
    for (std::size_t i = 2; i < part.size(); ++i) triangles.push_back({part[0], part[i - 1], part[i]});
  };
  Vector normal;
  for (std::size_t i = 2; i < face.size(); ++i)
    normal += cross(vertices[face[i - 1]] - vertices[face[0]], vertices[face[i]] - vertices[face[0]]);
  const auto is_hollow = [&](std::size_t i) {
    const Vector& corner = vertices[face[(i + 1) % face.size()]];
    return dot(cross(corner - vertices[face[i]], vertices[face[(i + 2) % face.size()]] - corner), normal) < 0;
  };
  bool is_convex = true;
  for (std::size_t i = 0; i < face.size() && face.size() > 3; ++i) is_convex = is_convex && !is_hollow(i);
  if (is_convex) {
    add_fan(face);
    return;
  }

  const auto [first, second] = perpendiculars(unit(normal));
  Outline<double> outline;
  std::map<std::pair<double, double>, Index> by_place;
  for (const Index corner : face) {
    outline.push_back({dot(vertices[corner], first), dot(vertices[corner], second)});
    by_place[{outline.back().x, outline.back().y}] = corner;
  }
  outline = tidied(outline);
  if (!is_simple(outline))
    refuse("a face with {} corners crosses or touches itself. Export the mesh as triangles.", face.size());
  for (const Outline<double>& part : convex_parts(outline)) {
    std::vector<Index> corners;
    corners.reserve(part.size());
    for (const Vector& point : part) corners.push_back(by_place.at({point.x, point.y}));
    add_fan(corners);
  }
}

TriangleMesh mesh_of(const Soup& soup, double scale) {
  if (soup.faces.empty()) refuse("it has no faces. Export the mesh with its surface.");
  std::vector<Vector> vertices;
  vertices.reserve(soup.points.size());
  for (const MeshPoint& point : soup.points) {
    vertices.push_back(Vector{point[0], point[1], point[2]} * scale);
    if (!is_finite(vertices.back()) || largest_component(vertices.back()) > limit::largest_number)
      refuse("vertex {} must be finite and within 1e50.", vertices.size());
  }
  std::vector<TriangleMesh::Triangle> triangles;
  for (std::size_t number = 1; const std::vector<int>& face : soup.faces) {
    if (face.size() < 3 || face.size() > limit::vertices)
      refuse("face {} has {} corners, but needs from 3 to {}. The file may be cut short.", number, face.size(),
             limit::vertices);
    if (std::any_of(face.begin(), face.end(), [&](int corner) { return corner < 0 || corner >= std::ssize(vertices); }))
      refuse("face {} names a vertex that is not among the file's {}, which count from 1.", number, vertices.size());
    add_face(vertices, {face.begin(), face.end()}, triangles);
    ++number;
  }
  return {std::move(vertices), std::move(triangles)};
}

} // namespace

TriangleMesh parse_mesh(const Input& input, double scale) {
  const bool is_obj = lower_case(input.name()).ends_with(".obj");
  try {
    if (!is_obj && !lower_case(input.name()).ends_with(".stl"))
      refuse("a mesh must be an .obj or .stl file. Export it as one of those.");
    if (!(scale > 0 && scale < infinity)) refuse("its scale is {}, but must be positive.", scale);
    return mesh_of(read_soup(input, is_obj), scale);
  } catch (const InputError& error) {
    refuse("{}: {}", input.name(), error.what());
  }
}

} // namespace detail

TriangleMesh read_mesh(const std::filesystem::path& file, double scale) {
  return detail::parse_mesh(detail::Input::of_file(file), scale);
}

} // namespace carom
