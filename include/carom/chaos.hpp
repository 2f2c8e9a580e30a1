// The chaos of colliding balls: how fast nearby paths part, and random bytes drawn from that.
// docs/chaos.md gives the methods.
#pragma once

#include "carom/world.hpp"

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <span>

namespace carom {

/// Bytes drawn from the collisions of a gas of disks. NOT FOR CRYPTOGRAPHY: they show the gas's state.
///
/// Within one version of Carom, a seed gives the same bytes on every platform, however they are cut
/// into calls. A copy goes on as the original would. It also serves as a generator for `<random>`.
class RandomStream {
public:
  using result_type = std::uint32_t;

  explicit RandomStream(std::uint64_t seed = 1);

  /// Fills them with the next bytes.
  void fill(std::span<std::byte> bytes);
  /// Writes the next `count` bytes to a file, which appears whole or not at all. `on_progress` hears
  /// now and then how many are written, and may throw to give up.
  void save(const std::filesystem::path& file, std::uint64_t count,
            const std::function<void(std::uint64_t written)>& on_progress = {});

  /// The next four bytes, the first of them lowest.
  result_type operator()();
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

private:
  void refill();

  World gas_;
  std::vector<std::byte> drawn_;
  std::size_t used_ = 0;
};

/// The largest Lyapunov exponent: nearby paths part as exp(exponent × time).
struct LyapunovResult {
  /// For each unit of time.
  double exponent = 0;
  double exponent_per_mean_free_time = 0;
  /// The standard error, by block averaging. A run that is too short has none.
  std::optional<double> exponent_error{};
  /// As `exponent_error`.
  std::optional<double> exponent_per_mean_free_time_error{};
  /// The mean time between one ball's collisions, those with walls included.
  double mean_free_time = 0;
  /// The time at which the measurement started.
  double from = 0;
  /// The time at which it ended.
  double until = 0;
  /// Between those times.
  std::uint64_t collisions = 0;
  /// The run's, and those that cast doubt on the exponent: short, unsettled, unsteady and simultaneous.
  std::vector<Note> notes{};
};

/// Runs a world, and carries an infinitesimal change of its state through every collision.
/// The results do not depend on how the time is cut into calls.
class LyapunovMeter {
public:
  /// Takes frictionless balls under no force or thermostat, among planes and fixed balls, and throws
  /// InputError for anything else. It replaces the world's listener.
  explicit LyapunovMeter(World world);
  LyapunovMeter(LyapunovMeter&& other) noexcept;
  LyapunovMeter& operator=(LyapunovMeter&& other) noexcept;
  ~LyapunovMeter();

  /// As `World::advance_to`.
  void advance_to(double time, std::uint64_t collision_limit = World::no_limit);
  /// Measures from now on. Call it after a warm-up, in which the change turns to its fastest direction.
  void restart_averages();

  const World& world() const;
  /// Throws InputError if nothing has collided, or so much at once that there is no exponent.
  LyapunovResult result() const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

void write_json(std::ostream& out, const LyapunovResult& result);
/// For a person to read.
void write_table(std::ostream& out, const LyapunovResult& result);

} // namespace carom
