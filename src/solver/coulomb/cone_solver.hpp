// Solves a ConeProblem. docs/design.md describes the method.
#pragma once

#include "solver/coulomb/cone_problem.hpp"
#include "solver/lcp/projection.hpp"

#include <memory>

namespace carom::detail {

/// Violations of the law, as speeds.
struct ConeAccuracy {
  /// The solver stops here.
  double wanted = 0;
  /// It settles for this much where it makes no more progress.
  double enough = 0;
  /// Or for as much more as the round-off of large impulses explains, up to this.
  double most_round_off = 0;
  /// Whether it tries its slow methods when the quick one fails.
  bool persists = true;

  double allowed(double round_off) const { return enough + std::min(round_off, most_round_off); }
};

class ConeSolver {
public:
  ConeSolver();
  ConeSolver(const ConeSolver&) = delete;
  ConeSolver& operator=(const ConeSolver&) = delete;
  ~ConeSolver();

  /// `problem` must outlive the calls that follow.
  void prepare(const ConeProblem& problem);
  /// Starts from no impulses, at which the speeds are q.
  void start(const std::vector<double>& speeds);
  /// Goes on from the present impulses, and sets `added` to what it adds to them. Their sum loses
  /// digits that `added` keeps. `infeasible` means that the impulses grow without bound, as in a jam.
  /// Whatever the verdict, it ends at the best impulses that it met.
  Verdict improve(const ConeAccuracy& accuracy, std::vector<double>& added);
  /// Replaces the present speeds by ones that were measured more exactly.
  void correct(const std::vector<double>& speeds);

  /// The largest violation of the law, as a speed.
  double violation() const;
  /// The round-off that the present impulses leave in the speeds.
  double round_off() const;
  /// The linear systems that were solved since the start.
  std::uint64_t iterations() const;
  /// The present impulses, brought within their cones.
  void get_impulses(std::vector<double>& impulses) const;

private:
  struct Methods;

  template <class Work> auto with_method(Work work) const;

  std::unique_ptr<Methods> methods_;
  int dimension_ = 3;
};

} // namespace carom::detail
