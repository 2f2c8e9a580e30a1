// Every outcome that an impact can have, when its contacts' vanishing gaps are not known. docs/certainty.md explains.
#pragma once

#include "carom/io.hpp"

namespace carom {

struct OutcomeOptions {
  /// Drawn by the impact's seed, where there are too many outcomes to find them all.
  std::size_t samples = 1000;
  /// Or 0 for all cores. No result depends on it.
  int threads = 1;
};

struct BodyMotion {
  Vector velocity{};
  Vector spin{};
};

/// `State` is the motion of each body, or a velocity in a caller's coordinates.
template <class State> struct BasicOutcomes {
  struct Outcome {
    /// Of all the ways to draw each gap evenly from (0, 1].
    double share = 0;
    double energy = 0;
    /// One for each contact. They give this outcome.
    std::vector<double> gaps{};
    State after{};
    std::vector<Note> notes{};
  };

  /// The distinct ones, by falling share.
  std::vector<Outcome> outcomes{};
  /// The least of each component.
  State min{};
  /// The greatest of each component.
  State max{};
  /// All were found, and their shares are exact. If not, they are those of a sample.
  bool complete = false;
  /// The impacts that were followed.
  std::size_t samples = 0;

  bool unique() const { return outcomes.size() == 1; }
};

using MatrixOutcomes = BasicOutcomes<std::vector<double>>;

/// What `outcomes` gives for a scene.
struct Outcomes : BasicOutcomes<std::vector<BodyMotion>> {
  /// Just before the impact, with the cascade law.
  Scene scene{};
  /// The bodies, point and normal of each contact, in the order of the gaps.
  std::vector<ContactResult> contacts{};
  double energy_before = 0;
  /// About the scene.
  std::vector<Note> notes{};
};

/// Follows the cascade law on the scene's first impact, to which it is run if nothing approaches yet. Throws
/// InputError.
Outcomes outcomes(Scene scene, const OutcomeOptions& options = {});
/// Follows the cascade law on bare matrices. Of `impact`, only the seed and the step limit are read.
MatrixOutcomes outcomes(const MatrixProblem& problem, const OutcomeOptions& options = {},
                        const ImpactOptions& impact = {});

void write_json(std::ostream& out, const Outcomes& outcomes, Listing listing = Listing::everything);
void write_table(std::ostream& out, const Outcomes& outcomes, Listing listing = Listing::everything);
/// Finishes a picture of each body's cloud of velocities, with the laws' answers. Throws InputError for other outputs.
void finish_outcomes(Output& picture, const Outcomes& outcomes);

} // namespace carom
