#include "scene/contact_search.hpp"

namespace carom::detail {

template class ContactSearch<double>;

} // namespace carom::detail
