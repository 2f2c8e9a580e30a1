#include "scene/gas/species.hpp"

#include "numeric/limits.hpp"
#include "numeric/sum.hpp"
#include "scene/gas/keywords.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <numeric>

namespace carom::detail {
namespace {

/// The radii then span a ratio of 14. At 0.577 the smallest would vanish.
constexpr double most_polydispersity = 0.5;

void check_positive(double value, std::string_view subject, std::string_view key) {
  if (!(value >= limit::smallest_size && value <= limit::largest_number))
    refuse("{}: \"{}\" is {}, but must be positive and finite.", subject, key, value);
}

void check_not_negative(double value, std::string_view subject, std::string_view key) {
  if (!(value >= 0 && value <= limit::largest_number))
    refuse("{}: \"{}\" is {}, but must be finite and not negative.", subject, key, value);
}

void check_numbers(const Gas& gas, int dimension) {
  if (dimension != 2 && dimension != 3) refuse("\"dimension\" is {}, but must be 2 or 3.", dimension);
  if (gas.count < 2 || gas.count > limit::bodies)
    refuse("gas: \"count\" is {}, but must be from 2 to the limit of {}.", gas.count, limit::bodies);
  if (static_cast<std::size_t>(gas.start) >= start_names.size()) refuse("gas: Carom knows no such \"start\".");
  check_positive(gas.packing, "gas", "packing");
  if (gas.packing >= 1)
    refuse("gas: \"packing\" is {}, but must be below 1. It is the share of the box that the balls fill.", gas.packing);
  check_positive(gas.radius, "gas", "radius");
  check_positive(gas.mass, "gas", "mass");
  check_not_negative(gas.temperature, "gas", "temperature");
  if (!(gas.polydispersity >= 0 && gas.polydispersity <= most_polydispersity)) {
    refuse("gas: \"polydispersity\" is {}, but must be from 0 to {}. For a wider range of sizes, give a \"mixture\".",
           gas.polydispersity, most_polydispersity);
  }
  for (std::size_t i = 0; i < gas.mixture.size(); ++i) {
    const std::string subject = fmt::format("gas, species {}", i);
    check_not_negative(gas.mixture[i].share, subject, "share");
    check_positive(gas.mixture[i].radius.value_or(gas.radius), subject, "radius");
    check_positive(gas.mixture[i].mass.value_or(gas.mass), subject, "mass");
  }
}

/// Each species gets its share rounded down, and the largest remainders get the balls left over.
std::vector<std::size_t> apportion(std::size_t count, const std::vector<Species>& mixture) {
  Sum<double> shares;
  for (const Species& species : mixture) shares.add(species.share);
  if (shares.value() == 0) refuse("gas: every \"share\" of the \"mixture\" is 0. Make one positive.");
  std::vector<std::size_t> counts;
  std::vector<double> remainders;
  for (const Species& species : mixture) {
    const double due = static_cast<double>(count) * (species.share / shares.value());
    counts.push_back(static_cast<std::size_t>(due));
    remainders.push_back(due - std::floor(due));
  }
  std::vector<std::size_t> order(mixture.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return remainders[a] > remainders[b]; });
  const std::size_t left_over = count - std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  for (std::size_t i = 0; i < left_over; ++i) ++counts[order[i]];
  for (std::size_t i = 0; i < mixture.size(); ++i) {
    if (counts[i] == 0 && mixture[i].share > 0)
      refuse("gas, species {}: its \"share\" comes to none of the {} balls. Raise it, or the \"count\".", i, count);
  }
  return counts;
}

/// Appends `count` evenly spaced values, whose standard deviation is exactly `spread` of their mean.
void append_spread(std::vector<double>& values, std::size_t count, double mean, double spread) {
  const auto real_count = static_cast<double>(count);
  const double step = count < 2 ? 0 : spread * std::sqrt(12 / (square(real_count) - 1));
  for (std::size_t i = 0; i < count; ++i)
    values.push_back(mean * (1 + step * (static_cast<double>(i) - (real_count - 1) / 2)));
}

/// One value for each ball, or just one if they are all the same.
template <class Mean>
std::vector<double> values_of_balls(const std::vector<std::size_t>& counts, double spread, Mean mean_of) {
  std::vector<double> values;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) values.push_back(mean_of(i));
  }
  if (spread == 0 && std::equal(values.begin() + 1, values.end(), values.begin())) return {values[0]};
  values.clear();
  values.reserve(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
  for (std::size_t i = 0; i < counts.size(); ++i) append_spread(values, counts[i], mean_of(i), spread);
  return values;
}

} // namespace

GasContents::GasContents(Gas source, int dimensions) : gas(std::move(source)), dimension(dimensions) {
  check_numbers(gas, dimension);
  const std::vector<Species> mixture = gas.mixture.empty() ? std::vector<Species>(1) : gas.mixture;
  const std::vector<std::size_t> counts = apportion(gas.count, mixture);
  firsts.assign(counts.size(), 0);
  std::partial_sum(counts.begin(), counts.end() - 1, firsts.begin() + 1);
  radii = values_of_balls(counts, gas.polydispersity, [&](auto i) { return mixture[i].radius.value_or(gas.radius); });
  masses = values_of_balls(counts, 0, [&](auto i) { return mixture[i].mass.value_or(gas.mass); });
  largest_radius = *std::max_element(radii.begin(), radii.end());

  const auto balls_an_entry = static_cast<double>(radii.size() == 1 ? gas.count : 1);
  Sum<double> total;
  for (const double r : radii) total.add(balls_an_entry * pi * square(r) * (dimension == 2 ? 1 : 4 * r / 3));
  filled = total.value();
}

void check_gas(const Scene& scene, const GasBalls& balls) {
  const Gas gas = scene.gas.value_or(Gas{});
  check_numbers(gas, scene.dimension);
  const auto fits = [&](const std::vector<double>& column) { return column.size() == 1 || column.size() == gas.count; };
  if (!fits(balls.radii) || !fits(balls.masses) || balls.positions.size() != gas.count ||
      balls.velocities.size() != gas.count || !scene.bodies.empty())
    refuse("gas: its table of balls does not fit its \"count\".");
  for (const double radius : balls.radii) check_positive(radius, "gas", "radius");
  for (const double mass : balls.masses) check_positive(mass, "gas", "mass");
  for (const std::vector<Vector>* column : {&balls.positions, &balls.velocities}) {
    for (const Vector& value : *column) {
      if (!(std::abs(value.x) + std::abs(value.y) + std::abs(value.z) <= 3 * limit::largest_number))
        refuse("gas: a ball's position or velocity is not finite.");
    }
  }
}

} // namespace carom::detail
