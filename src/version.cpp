#include "carom/carom.hpp"

namespace carom {

std::string_view version() { return CAROM_VERSION; }

} // namespace carom
