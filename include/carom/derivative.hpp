// How the motion after an impact moves with its input, under any rigid law. docs/certainty.md explains.
#pragma once

#include "carom/io.hpp"

namespace carom {

/// Each matrix is a list of rows, one for each component of the motion after. In a scene those go by moving body: its
/// velocity, and then its spin.
struct Derivative {
  using Rows = std::vector<std::vector<double>>;

  /// By the motion before.
  Rows matrix{};
  /// A column for each contact.
  Rows by_restitution{};
  /// A column for each moving body, or for each change of a mass matrix.
  Rows by_mass{};
  /// False where the outcome jumps or kinks. The matrices then hold only for changes that keep the law's steps.
  bool smooth = true;
  /// As `smooth`, if the restitutions change too. Redundant contacts of equal restitution kink where only one of them
  /// does.
  bool smooth_in_restitution = true;
};

/// The derivative of `resolve_with_gaps(scene, gaps)`. Throws InputError.
Derivative derivative(Scene scene, const std::vector<double>& gaps = {});

/// The derivative of `resolve(problem, options)`. Each of `mass_changes` is the symmetric derivative of the mass matrix
/// by something. Without them, `by_mass` is by each entry of its diagonal. Throws InputError.
Derivative derivative(const MatrixProblem& problem, const ImpactOptions& options = {},
                      const std::vector<Matrix>& mass_changes = {});

/// A result with its derivative.
void write_json(std::ostream& out, const Result& result, const Derivative& derivative,
                Listing listing = Listing::everything);
void write_table(std::ostream& out, const Result& result, const Derivative& derivative,
                 Listing listing = Listing::everything);

} // namespace carom
