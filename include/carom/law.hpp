// How an impact is resolved, and what is said about it. docs/laws.md defines each law.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

/// The built-in impact laws.
enum class Law : std::uint8_t {
  cascade,
  simultaneous,
  bilateral,
  serial,
  hybrid,
  symmetric,
  reflections,
  spring,
  hertz,
};

struct LawInfo {
  Law law;
  std::string_view name;
  std::string_view summary;
  /// The others refuse a contact with friction.
  bool takes_friction = false;
};

/// Every law, the default first.
std::span<const LawInfo> laws();

/// As a scene file writes it.
std::string_view law_name(Law law);

/// The law of that name, in any letter case. Throws InputError with the nearest name.
Law law_named(std::string_view name);

/// Which approaching contact the serial law takes next.
enum class Order : std::uint8_t { random, fastest, listed };

class CustomLaw;

struct ImpactOptions {
  Law law = Law::cascade;
  /// After this many steps inside one impact, the law finishes by a shortcut and notes `limit`.
  std::uint64_t step_limit = 100'000'000;
  /// Whether the result lists the steps inside the impact.
  bool trace = false;

  /// For the serial law's random order.
  std::uint64_t seed = 1;
  /// For the serial law.
  Order order = Order::random;
  /// For the serial law: take joint rows singly, as contacts that also pull, instead of with each contact's step.
  bool separate_joints = false;
  /// For the serial law: end with one plastic step on all contacts.
  bool last_pass = true;

  /// If given, it is used in place of `law`. It must outlive whatever holds these options.
  const CustomLaw* custom_law = nullptr;

  /// Of the spring and hertz laws, from 1e-9 to 1e-4. Larger is faster. In a scene, the scene's takes its place.
  double accuracy = 1e-9;
};

/// The name of the custom law if there is one, and else of `options.law`.
std::string_view law_name(const ImpactOptions& options);

/// Something that was not routine. A result has one note for each code.
struct Note {
  std::string code;
  std::string text;
  std::uint64_t count = 0;
  /// The energy that it cost, in total.
  double energy = 0;
  /// Of the `crowd` note: the names of the first 20 bodies that were stepped.
  std::vector<std::string> bodies{};
  /// Of the `crowd` note: the count of all the bodies that were stepped.
  std::uint64_t body_count = 0;
};

} // namespace carom
