#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace carom::cli {

struct Streams {
  std::istream& in;
  std::ostream& out;
  std::ostream& errors;
};

/// The whole of the `carom` command. Returns its exit status: 0, 2 for bad input, 1 for the rest.
int run(const std::vector<std::string>& arguments, const Streams& streams);

} // namespace carom::cli
