// Newton steps on Coulomb's law, softened: each contact gives way by softness × (r - centre). That
// makes W definite, and of redundant impulses it picks those nearest to the centre.
#pragma once

#include "solver/coulomb/cone_system.hpp"
#include "solver/coulomb/one_contact.hpp"

namespace carom::detail {

template <std::size_t N> class ConeNewton {
public:
  struct Point {
    Small<N> impulse{};
    Small<N> speed{};
    /// What has been added to the impulse since the speed was last measured.
    Small<N> added{};
  };

  std::vector<Point> points;
  ConeSystem<N> system;
  /// The planned changes of impulse.
  std::vector<Small<N>> steps;
  /// The largest approach that the impulses must stop.
  double speed_scale = 0;

  void prepare(const ConeProblem& problem) {
    problem_ = &problem;
    contacts_.resize(problem.size());
    steps.resize(problem.size());
    system.prepare(problem);
    least_response_ = infinity;
    for (Index i = 0; i < problem.size(); ++i) {
      contacts_[i].law = {problem.friction[i], problem.joint[i] != 0};
      contacts_[i].response = law(i).response_of(system.own_block(i));
      if (contacts_[i].response > 0) least_response_ = std::min(least_response_, contacts_[i].response);
    }
    if (least_response_ == infinity) least_response_ = 1;
    for (Contact& contact : contacts_) contact.response = std::max(contact.response, least_response_);
  }

  const Coulomb<N>& law(Index i) const { return contacts_[i].law; }
  double response(Index i) const { return contacts_[i].response; }
  /// Of the heaviest body's response to the least of any contact's; 0 if that is not known.
  double heaviness() const { return std::min(1.0, problem_->least_response / least_response_); }

  void scale_friction(double factor) {
    for (Index i = 0; i < contacts_.size(); ++i) contacts_[i].law.friction = factor * problem_->friction[i];
  }

  /// Centres on the present impulses, which break the law by `violation`. `share` is the softness as a
  /// share of W's diagonal.
  void soften(double share, double violation) {
    for (Index i = 0; i < contacts_.size(); ++i) {
      Contact& contact = contacts_[i];
      const double weight = std::max(least_response_, contact.response / even_range);
      contact.softness =
          std::max(share * weight * (contact.law.joint ? joint_weight : 1), least_softness * contact.response);
      contact.give = {};
      contact.gauge = contact.softness + Coulomb<N>::capped(contact.response, points[i].impulse, violation);
    }
  }

  /// The largest violation of the true law.
  double violation() const {
    double worst = 0;
    for (Index i = 0; i < points.size(); ++i) {
      const Point& point = points[i];
      const double response = Coulomb<N>::capped(contacts_[i].response, point.impulse, speed_scale);
      const double squared = law(i).squared_violation(point.impulse, point.speed, response);
      if (std::isnan(squared)) return infinity;
      worst = std::max(worst, squared);
    }
    return std::sqrt(worst);
  }

  /// The round-off that the present impulses leave in the speeds.
  double round_off() const {
    double largest = 0;
    for (Index i = 0; i < points.size(); ++i) {
      largest = std::max(largest, contacts_[i].response * std::abs(points[i].impulse[0]));
    }
    return 16 * epsilon * largest;
  }

  /// The sum of the squared violations of the softened law, after this share of the planned step.
  double merit(double share = 0) const {
    double sum = 0;
    for (Index i = 0; i < points.size(); ++i) {
      const Contact& contact = contacts_[i];
      Small<N> impulse = points[i].impulse;
      Small<N> speed = soft_speed(i);
      if (share != 0) {
        add_scaled(impulse, share, steps[i]);
        add_scaled(speed, share, contact.speed_step);
        add_scaled(speed, share * contact.softness, steps[i]);
      }
      sum += contact.law.squared_violation(impulse, speed, contact.gauge);
    }
    return sum;
  }

  /// The sum of the squared speeds by which the contacts give way.
  double squared_give() const {
    double sum = 0;
    for (const Contact& contact : contacts_) {
      for (const double value : contact.give) sum += value * value;
    }
    return sum;
  }

  void plan_step(double noise) {
    for (Index i = 0; i < points.size(); ++i) {
      const Contact& contact = contacts_[i];
      const Small<N> speed = soft_speed(i);
      auto& equation = system.equations[i] = contact.law.linearised(points[i].impulse, speed, contact.gauge, noise);
      steps[i] = {};
      add_scaled(steps[i], -1, equation.closed ? times(equation.on_impulse, points[i].impulse) : points[i].impulse);
      if (!equation.closed) continue;
      add_scaled(steps[i], -1, times(equation.on_speed, speed));
      for (std::size_t k = 0; k < N; ++k) add_scaled(equation.on_impulse[k], contact.softness, equation.on_speed[k]);
    }
    system.factor();
    system.solve(steps);
    find_speed_steps();
  }

  void find_speed_steps() {
    for (Index i = 0; i < points.size(); ++i) contacts_[i].speed_step = system.effect(i, steps);
  }

  void take_step(double share) {
    for (Index i = 0; i < points.size(); ++i) {
      Contact& contact = contacts_[i];
      add_scaled(points[i].impulse, share, steps[i]);
      add_scaled(points[i].added, share, steps[i]);
      add_scaled(points[i].speed, share, contact.speed_step);
      add_scaled(contact.give, share * contact.softness, steps[i]);
    }
  }

  /// Gauss-Seidel: solves each contact in turn, so many times over.
  void sweep(int count) {
    // Enough to make a contact's own block definite.
    constexpr double own_softness = 1e-6;
    steps.assign(points.size(), {});
    for (int turn = 0; turn < count; ++turn) {
      Interruptible::poll(static_cast<int>(points.size()));
      for (Index i = 0; i < points.size(); ++i) {
        const Contact& contact = contacts_[i];
        SmallBlock<N> own = system.own_block(i);
        for (std::size_t k = 0; k < N; ++k) own[k][k] += own_softness * contact.response;
        Small<N> impulse = points[i].impulse;
        add_scaled(impulse, 1, steps[i]);
        Small<N> speed = system.effect(i, steps);
        add_scaled(speed, 1, points[i].speed);
        add_scaled(speed, -1, times(own, impulse));
        steps[i] =
            contact.law.joint ? Small<N>{-speed[0] / own[0][0]} : solve_one_contact(own, speed, contact.law.friction);
        add_scaled(steps[i], -1, points[i].impulse);
      }
    }
    find_speed_steps();
    take_step(1);
  }

private:
  /// Contacts whose responses lie within this ratio are equally soft, so that the norm is the plain one.
  static constexpr double even_range = 100;
  /// A joint's impulse counts this little towards the norm.
  static constexpr double joint_weight = 1e-4;
  /// Of a contact's response: less would drown in the round-off of the factor.
  static constexpr double least_softness = 1e-14;

  struct Contact {
    Coulomb<N> law;
    double response = 0;
    double softness = 0;
    /// The response by which Newton's method weighs impulses against speeds.
    double gauge = 0;
    /// softness × (r - centre)
    Small<N> give{};

    Small<N> speed_step{};
  };

  Small<N> soft_speed(Index i) const {
    Small<N> speed = points[i].speed;
    add_scaled(speed, 1, contacts_[i].give);
    return speed;
  }

  const ConeProblem* problem_ = nullptr;
  std::vector<Contact> contacts_;
  double least_response_ = 1;
};

} // namespace carom::detail
