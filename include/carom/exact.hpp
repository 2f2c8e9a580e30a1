// Impacts and runs in exact arithmetic. This part is built when GMP is found; CAROM_HAS_EXACT then is defined.
#pragma once

#include "carom/io.hpp"

#include <compare>
#include <functional>

namespace carom {

/// A number a + b √d, with fractions a and b and a whole number d. Arithmetic throws InputError when
/// two different roots meet, or when a number would pass 20,000 digits.
class Exact {
public:
  Exact() = default;
  Exact(int value);
  /// The double's own binary value. For a decimal, use `parse`.
  explicit Exact(double value);

  /// As a scene writes it: "0.1" is a tenth, and "1/3" a third.
  static Exact parse(std::string_view text);
  /// In lowest terms: "6", "-1/3", "1/2 + 3/4*sqrt(3)".
  std::string text() const;

  friend double to_double(const Exact& value);
  /// Throws InputError unless the root has this same form.
  friend Exact square_root(const Exact& value);

  /// Whether it has no root.
  friend bool is_fraction(const Exact& value);
  /// The square root, if that needs no other root than `member` has.
  friend std::optional<Exact> root_in_field(const Exact& value, const Exact& member);

  friend Exact operator-(const Exact& a);
  friend Exact operator+(const Exact& a, const Exact& b);
  friend Exact operator-(const Exact& a, const Exact& b);
  friend Exact operator*(const Exact& a, const Exact& b);
  friend Exact operator/(const Exact& a, const Exact& b);
  Exact& operator+=(const Exact& b) { return *this = *this + b; }
  Exact& operator-=(const Exact& b) { return *this = *this - b; }
  friend bool operator==(const Exact& a, const Exact& b);
  friend std::strong_ordering operator<=>(const Exact& a, const Exact& b);

  struct Value;

private:
  explicit Exact(Value value);

  /// Null is zero.
  std::shared_ptr<const Value> value_;
};

using ExactScene = BasicScene<Exact>;
using ExactResult = BasicResult<Exact>;

/// As `read_scene`, with the numbers kept exact.
ExactScene read_exact_scene(const std::filesystem::path& file);
/// As `parse_scene`, with the numbers kept exact.
ExactScene parse_exact_scene(std::string_view text, std::string_view source = "scene");

/// As `resolve`, with contacts and ties decided exactly. Throws InputError if the scene or its law
/// needs more than one square root's arithmetic, or too many digits.
ExactResult resolve_exactly(ExactScene scene);

using ExactContact = BasicContactResult<Exact>;

/// A run needs `until`, `collisions` or `find_period`.
struct ExactRunOptions {
  /// The time to advance the clock to.
  std::optional<Exact> until{};
  /// Stop earlier, at the impact that makes so many.
  std::uint64_t collisions = World::no_limit;
  /// With no other end, the run stops where it finds one.
  bool find_period = false;
  /// Reverse every velocity first.
  bool reverse = false;
  /// Called for each contact that takes an impulse.
  std::function<void(const Exact& time, const ExactContact& contact)> on_collision{};
};

/// Why a run could not go on.
struct ExactStop {
  std::string text{};
  /// The names of the two that meet, or of the one that would turn. It may be empty.
  std::vector<std::string> bodies{};
  /// Of that event, rounded.
  double time = 0;
};

/// What `run_exactly` gives.
struct ExactRun {
  /// If the run stopped, the last state that it could have exactly.
  ExactResult result{};
  /// The time after which the state first repeats, if that was asked for and it did.
  std::optional<Exact> period{};
  std::optional<ExactStop> stopped{};
};

/// Follows bodies that do not turn from impact to impact, for as long as the times stay in the number field.
/// docs/certainty.md says which scenes it takes. Throws InputError for the others.
ExactRun run_exactly(ExactScene scene, const ExactRunOptions& options);

/// The result in doubles.
Result rounded(const ExactResult& result);

void write_scene(std::ostream& out, const ExactScene& scene);
void write_json(std::ostream& out, const ExactResult& result, Listing listing = Listing::everything);
void write_table(std::ostream& out, const ExactResult& result, Listing listing = Listing::everything);
void write_json(std::ostream& out, const ExactRun& run, Listing listing = Listing::everything);
void write_table(std::ostream& out, const ExactRun& run, Listing listing = Listing::everything);
/// As `Output::finish`. A .json file keeps the exact numbers; the others get them rounded.
void finish_exactly(Output& output, const ExactResult& result);

} // namespace carom
