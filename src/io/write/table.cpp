#include "io/write/result_table.hpp"

namespace carom {

void write_table(std::ostream& out, const Result& result, Listing listing) {
  detail::ResultTable<double>(result).write(out, listing);
}

} // namespace carom
