#include "resolver/resolver_impl.hpp"

namespace carom::detail {

template class Resolver<double>;

} // namespace carom::detail
