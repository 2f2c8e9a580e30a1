#include "carom/law.hpp"

#include "carom/custom_law.hpp"
#include "impact/friction_laws.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr std::array all_laws{
    LawInfo{Law::cascade, "cascade", "Touching bodies behave like bodies that almost touch. The default.", true},
    LawInfo{Law::simultaneous, "simultaneous",
            "All contacts rebound at once, so touching bodies move off together (Moreau).", true},
    LawInfo{Law::bilateral, "bilateral", "Every contact's speed is reversed by one linear solve. It may pull."},
    LawInfo{Law::serial, "serial", "One contact at a time, in a seeded random order. It may break symmetry.", true},
    LawInfo{Law::hybrid, "hybrid", "The fastest contact with the others on its two bodies, again and again.", true},
    LawInfo{Law::symmetric, "symmetric", "Each approaching contact's own impulse, scaled to keep the energy."},
    LawInfo{Law::reflections, "reflections", "All approaching contacts rebound at once, again and again."},
    LawInfo{Law::spring, "spring", "Each contact is a linear spring.", true},
    LawInfo{Law::hertz, "hertz", "Each contact is a Hertz spring, as between real steel balls.", true},
};

std::string laws_with_friction() {
  std::vector<std::string> names;
  for (const LawInfo& info : all_laws) {
    if (info.takes_friction) names.emplace_back(info.name);
  }
  return detail::listed(names);
}

} // namespace

void detail::require_law_for_friction(const ImpactOptions& options) {
  const auto takes = [&](const LawInfo& info) { return info.law == options.law && info.takes_friction; };
  if (options.custom_law == nullptr && std::any_of(all_laws.begin(), all_laws.end(), takes)) return;
  refuse("the {} law takes no friction. The laws that do are {}; choose one, or set the friction to 0.",
         law_name(options), laws_with_friction());
}

void detail::refuse_exact_friction() {
  refuse("friction has no exact form. Set it to 0, or leave out --exact; the laws that take it are {}.",
         laws_with_friction());
}

std::span<const LawInfo> laws() { return all_laws; }

std::string_view law_name(Law law) {
  for (const LawInfo& info : all_laws) {
    if (info.law == law) return info.name;
  }
  detail::refuse("there is no law number {}. Use one of carom::Law.", static_cast<int>(law));
}

std::string_view law_name(const ImpactOptions& options) {
  return options.custom_law ? options.custom_law->name() : law_name(options.law);
}

Law law_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const LawInfo& info : all_laws) {
    if (info.name == detail::lower_case(name)) return info.law;
    names.push_back(info.name);
  }
  detail::refuse("there is no law {}. {}", detail::in_quotes(name), detail::suggestion(name, names));
}

} // namespace carom
