// Every law side by side.
#pragma once

#include "carom/io.hpp"

namespace carom {

/// What one law makes of the impact.
struct LawOutcome {
  Result result;
  /// Whether any contact pulled.
  bool pulls = false;
  /// Whether contacts that nothing tells apart ended alike. Absent if the impact has no symmetry.
  std::optional<bool> keeps_symmetry;
};

/// What `compare` gives.
struct Comparison {
  /// In the order of `laws()`.
  std::vector<LawOutcome> outcomes;
  /// For each body, the largest distance between the velocities that two orders of `serial` give it.
  std::vector<double> order_sensitivity;
  /// How many orders were tried.
  std::size_t orders = 0;
  /// False if there were too many orders, and `orders` is a sample drawn from the scene's seed.
  bool all_orders = false;
};

/// Resolves the scene's first impact under every law. If nothing approaches yet, it is run to that impact. Throws
/// InputError.
Comparison compare(Scene scene);

void write_json(std::ostream& out, const Comparison& comparison, Listing listing = Listing::everything);
void write_table(std::ostream& out, const Comparison& comparison, Listing listing = Listing::everything);
/// Finishes a picture with one colour of arrow for each law. Throws InputError for other outputs.
void finish_comparison(Output& picture, const Comparison& comparison);

} // namespace carom
