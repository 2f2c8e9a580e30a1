// A law of your own. examples/own_law.cpp shows one.
#pragma once

#include "carom/law.hpp"

#include <vector>

namespace carom {

/// An impact in progress. Joints and locked contacts answer each step by themselves, and never
/// approach, so a law need not know of them.
class ImpactInProgress {
public:
  ImpactInProgress() = default;
  ImpactInProgress(const ImpactInProgress&) = delete;
  ImpactInProgress& operator=(const ImpactInProgress&) = delete;
  virtual ~ImpactInProgress() = default;

  /// The contacts that approach now, in the order that they were given.
  virtual std::vector<std::size_t> approaching() const = 0;
  virtual std::size_t contact_count() const = 0;
  /// Its separation speed, negative when it approaches.
  virtual double speed(std::size_t contact) const = 0;
  virtual double restitution(std::size_t contact) const = 0;
  /// The speed that `contact` would gain from a unit impulse on `pushed`: an entry of W.
  virtual double response(std::size_t contact, std::size_t pushed) = 0;

  /// These contacts rebound together, each by its restitution, and none pulls.
  virtual void newton_step(const std::vector<std::size_t>& contacts) = 0;
  /// Gives each of these contacts its impulse.
  virtual void apply(const std::vector<std::size_t>& contacts, const std::vector<double>& impulses) = 0;
  /// Adds a `Note` to the result.
  virtual void note(std::string_view code, std::string_view text) = 0;
};

/// Derive from it, and give it as `ImpactOptions::custom_law`.
class CustomLaw {
public:
  CustomLaw() = default;
  CustomLaw(const CustomLaw&) = default;
  CustomLaw& operator=(const CustomLaw&) = default;
  virtual ~CustomLaw() = default;

  virtual std::string_view name() const = 0;

  /// Takes steps until nothing approaches. Past the step limit a step throws, and Carom finishes the
  /// impact plastically; let that exception pass.
  virtual void resolve(ImpactInProgress& impact) const = 0;
};

} // namespace carom
