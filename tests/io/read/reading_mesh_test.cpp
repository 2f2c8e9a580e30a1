#include "numeric/vector_math.hpp"
#include "support/expect.hpp"

#include <bit>

namespace carom::test {
namespace {

double area_of(const TriangleMesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles()) {
    const std::vector<Vector>& at = mesh.vertices();
    area += detail::length(cross(at[b] - at[a], at[c] - at[a])) / 2;
  }
  return area;
}

/// One triangle of area 6. Many programs start such a file as a text one starts.
std::string binary_stl() {
  std::string bytes = "solid ramp";
  bytes.resize(80, ' ');
  bytes.append("\1\0\0\0", 4);
  for (const float value : {0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 3.F, 0.F, 0.F, 0.F, 4.F, 0.F})
    bytes.append(std::bit_cast<std::array<char, 4>>(value).data(), 4);
  return bytes.append(2, '\0');
}

TEST(MeshFile, IsReadAsProgramsWriteIt) {
  const ScratchFolder folder;
  for (const auto& [name, bytes] : std::vector<std::pair<std::string, std::string>>{
           {"plain.obj", "v 0 0 0\nv 3 0 0\nv 0 4 0\nf 1 2 3"},
           {"full.OBJ",
            "\xEF\xBB\xBFmtllib a.mtl\r\no a\r\nv 0 0 0 1 0 0\r\nv\t3 0 0\r\nv 0 4e0 0\r\nvt 0 0\r\nvn 0 0 1\r\n"
            "s off\r\nl 1 2\r\nf -3/1/1\t-2/1/1 \\\r\n -1/1/1\r\n"},
           {"latin.obj", "# W\xFCrfel\nv 0 0 0\nv 3 0 0\nv 0 4 0\nf 1 2 3\n"},
           {"concave.obj", "v 4 0 0\nv 1 1 0\nv 0 8 0\nv 0 0 0\nf 1 2 3 4\n"},
           {"text.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 3 0 0\nvertex 0 4 0\nendloop\n"
                        "endfacet\nendsolid a\n"},
           {"old.stl", "SOLID\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 3 0 0\nVERTEX 0 4E0 0\nENDLOOP\n"
                       "ENDFACET\nENDSOLID\n"},
           {"binary.stl", binary_stl()}}) {
    EXPECT_DOUBLE_EQ(area_of(read_mesh(folder.write(name, bytes), 2)), 24) << name;
  }
}

TEST(MeshFile, IsRefusedWithItsCause) {
  const ScratchFolder folder;
  for (const auto& [name, bytes, cause] :
       std::vector<std::array<std::string, 3>>{{"a.obj", "v 0 0 0\nv 3 0 0\nv 0 4 0\n", "no faces"},
                                               {"b.obj", "v 0 0 0\nv 3 0 0\nv 0 4 0\nf 1 2 4\n", "face 1"},
                                               {"c.obj", "v 0 0 0\nv 3,5 0 0\nv 0 4 0\nf 1 2 3\n", "line 2"},
                                               {"d.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "area"},
                                               {"e.stl", binary_stl().substr(0, 100), "cut short"},
                                               {"f.ply", "ply\n", ".obj or .stl"}}) {
    const std::string file = folder.write(name, bytes);
    EXPECT_TRUE(refuses([&] { read_mesh(file); }, {name, cause}));
  }
}

TEST(MeshFile, IsFoundBesideItsSceneAndSavedWithin) {
  const ScratchFolder folder;
  folder.write("ramp.stl", binary_stl());
  const Scene scene =
      read_scene(folder.write("a.json", R"({"bodies": [{"shape": "mesh", "file": "ramp.stl", "scale": 2}]})"));
  EXPECT_DOUBLE_EQ(area_of(parse_scene(file_of(scene)).bodies[0].shape.triangles), 24);
}

} // namespace
} // namespace carom::test
