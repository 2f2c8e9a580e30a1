// What every front end says about a resolved impact, in its own names for the rows.
#pragma once

#include "resolver/resolver.hpp"
#include "text/words.hpp"

namespace carom::detail {

/// The resolver's notes, and one that says where the law pulled.
template <class Real, class RowName> std::vector<Note> notes_of(const Resolver<Real>& resolver, RowName row_name) {
  std::vector<Note> notes = resolver.result().notes;
  std::vector<std::string> names;
  for (const Index row : resolver.pulling()) names.push_back(row_name(row));
  if (!names.empty()) {
    add_note(notes, "pull", fmt::format("The law pulled at {}.", listed(names, 4)), names.size());
  }
  return notes;
}

template <class RowName> std::string crush_message(const Crush& crush, RowName row_name) {
  std::vector<std::string> names;
  names.reserve(crush.rows.size());
  for (const Index row : crush.rows) names.push_back(row_name(row));
  return fmt::format("moving walls crush bodies that cannot give way, at {}. Stop the walls or "
                     "leave the bodies room.",
                     listed(names, 6));
}

/// Resolves, with a crush reported by name.
template <class Real, class RowName>
void resolve_named(Resolver<Real>& resolver, const Problem<Real>& problem, const ImpactOptions& options,
                   RowName row_name) {
  law_name(options.law); // refuses a value that is no law
  try {
    resolver.resolve(problem, options);
  } catch (const Crush& crush) {
    throw InputError(crush_message(crush, row_name));
  }
  for (const Real& value : resolver.result().velocity) {
    if (!std::isfinite(to_double(value))) {
      refuse("the numbers overflow. Choose units in which masses, lengths and speeds are nearer to 1.");
    }
  }
}

} // namespace carom::detail
