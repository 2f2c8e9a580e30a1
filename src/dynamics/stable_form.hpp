// The public types as every release must read them. Each is a Record: a field may be added at the end,
// and an enumerator after the last, but nothing may be moved, dropped or given another type.
#pragma once

#include "carom/world.hpp"
#include "dynamics/carryover.hpp"
#include "storage/archive.hpp"

namespace carom::detail {

/// A custom law is left out.
void persist(Archive& archive, Scene& scene);
void persist(Archive& archive, Joint& joint);
void persist(Archive& archive, Spring& spring);
void persist(Archive& archive, BodyState& state);
void persist(Archive& archive, ContactResult& contact);
void persist(Archive& archive, Totals& totals);
void persist(Archive& archive, Note& note);
void persist(Archive& archive, Carryover& carryover);

} // namespace carom::detail
