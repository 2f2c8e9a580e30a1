// Replays the fuzzer's seeds, and the inputs with which it has found a fault.
#include "fuzz/readers.hpp"
#include "support/expect.hpp"

#include <fstream>
#include <sstream>

namespace carom::test {
namespace {

class FuzzedReader : public testing::TestWithParam<const char*> {};

TEST_P(FuzzedReader, TakesOrRefusesEachKeptInput) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(std::string(CAROM_TESTS "/fuzz/seeds/") + GetParam())) {
    std::ostringstream bytes;
    bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
    EXPECT_EQ(fault_in_reading(GetParam(), bytes.str()), "") << file.path();
    ++count;
  }
  EXPECT_GT(count, 0);
}
INSTANTIATE_TEST_SUITE_P(All, FuzzedReader,
                         testing::Values("scene", "expression", "csv", "xyz", "dump", "sph", "obj", "stl",
                                         "checkpoint"));

} // namespace
} // namespace carom::test
