#include "solver/stepping/sweep_batch.hpp"

#include "system/lanes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numeric>

namespace carom::detail {
namespace {

template <class Lanes> constexpr Index width = sizeof(Lanes) / sizeof(float);

template <class Lanes> Lanes load(const float* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}
template <class Lanes> void store(float* to, const Lanes& lanes) { std::memcpy(to, &lanes, sizeof lanes); }

template <class Lanes> Lanes larger(const Lanes& p, const Lanes& q) { return where_less(q, p, p, q); }
template <class Lanes> Lanes smaller(const Lanes& p, const Lanes& q) { return where_less(p, q, p, q); }
template <class Lanes> Lanes roots(const Lanes& squares) {
  std::array<float, width<Lanes>> each;
  store(each.data(), squares);
  for (float& value : each) value = std::sqrt(value);
  return load<Lanes>(each.data());
}

/// Within each four lanes.
template <class Lanes> std::array<Lanes, 4> transposed(const std::array<Lanes, 4>& rows) {
  const auto zip = [](const Lanes& p, const Lanes& q) {
    if constexpr (width<Lanes> == 4) {
      return std::array{picked_lanes<0, 4, 1, 5>(p, q), picked_lanes<2, 6, 3, 7>(p, q)};
    } else {
      return std::array{picked_lanes<0, 8, 1, 9, 4, 12, 5, 13>(p, q), picked_lanes<2, 10, 3, 11, 6, 14, 7, 15>(p, q)};
    }
  };
  const auto even = zip(rows[0], rows[2]);
  const auto odd = zip(rows[1], rows[3]);
  const auto low = zip(even[0], odd[0]);
  const auto high = zip(even[1], odd[1]);
  return {low[0], low[1], high[0], high[1]};
}

/// The velocities of one body for each lane, by their parts.
template <class Lanes, int Dimension> struct Gathered {
  using Velocity = SweepVelocity<Dimension>;
  std::array<std::array<Lanes, 4>, Dimension - 1> fours;

  Lanes& linear(std::size_t k) { return fours[0][k]; }
  Lanes& angular(std::size_t k) { return fours[Velocity::angular / 4][Velocity::angular % 4 + k]; }

  Gathered(const Velocity* all, const Index* bodies) {
    for (std::size_t part = 0; part < fours.size(); ++part) {
      const auto four = [&](Index lane) { return load<FourFloats>(&all[bodies[lane]].parts[4 * part]); };
      const auto row = [&](Index lane) {
        if constexpr (width<Lanes> == 4) {
          return four(lane);
        } else {
          return picked_lanes<0, 1, 2, 3, 4, 5, 6, 7>(four(lane), four(lane + 4));
        }
      };
      fours[part] = transposed<Lanes>({row(0), row(1), row(2), row(3)});
    }
  }

  void scatter(Velocity* all, const Index* bodies) const {
    for (std::size_t part = 0; part < fours.size(); ++part) {
      const std::array<Lanes, 4> rows = transposed(fours[part]);
      for (Index k = 0; k < 4; ++k) {
        store<FourFloats>(&all[bodies[k]].parts[4 * part], picked_lanes<0, 1, 2, 3>(rows[k], rows[k]));
        if constexpr (width<Lanes> == 8)
          store<FourFloats>(&all[bodies[k + 4]].parts[4 * part], picked_lanes<4, 5, 6, 7>(rows[k], rows[k]));
      }
    }
  }
};

/// As many of a batch's contacts as the processor takes at once.
template <class Lanes, int Dimension> class Visit {
public:
  using Batch = SweepBatch<Dimension>;
  using Row = typename Batch::Row;

  Lanes squares{};
  Lanes worst{};
  Lanes rebound{};

  Visit(const SweepTask<Dimension>& task, const Batch& batch, Index first)
      : task_(task), batch_(batch), first_(first), a_(task.velocities.data(), &batch.a[first]),
        b_(task.velocities.data(), &batch.b[first]) {}

  void finish() const {
    a_.scatter(task_.velocities.data(), &batch_.a[first_]);
    b_.scatter(task_.velocities.data(), &batch_.b[first_]);
  }

  /// Returns the impulses.
  Lanes press(Batch& batch) {
    const Lanes before = moved_on(batch.rows[0]);
    const Lanes impulse =
        smaller(larger(before - speed(batch.rows[0]) * of(batch.gain[0]), of(batch.least)), of(batch.most));
    const Lanes error = settle(batch.rows[0], before, impulse) * of(batch.response[0]);
    squares += error * error;
    worst = larger(error, -error);
    rebound = larger(-error * impulse, Lanes{});
    return impulse;
  }

  void resist_spinning(Batch& batch, const Lanes& load) {
    const Lanes before = moved_on(batch.rows[0]);
    const Lanes limit = of(batch.least) * load;
    settle(batch.rows[0], before, smaller(larger(before - speed(batch.rows[0]) * of(batch.gain[0]), -limit), limit));
  }

  void rub(Batch& batch, const Lanes& load) {
    const Lanes limit = of(batch.friction) * larger(load, Lanes{});
    std::array<Lanes, Dimension - 1> before;
    std::array<Lanes, Dimension - 1> impulse;
    for (std::size_t k = 0; k < before.size(); ++k) {
      before[k] = moved_on(batch.rows[k + 1]);
      impulse[k] = before[k] - speed(batch.rows[k + 1]) * of(batch.gain[1]);
    }
    if constexpr (Dimension == 2) {
      impulse[0] = smaller(larger(impulse[0], -limit), limit);
    } else {
      const Lanes size = roots(impulse[0] * impulse[0] + impulse[1] * impulse[1]);
      const Lanes share = where_less(limit, size, limit / size, Lanes{} + 1);
      for (Lanes& part : impulse) part *= share;
    }
    for (std::size_t k = 0; k < before.size(); ++k) {
      const Lanes error = settle(batch.rows[k + 1], before[k], impulse[k]) * of(batch.response[1]);
      squares += error * error;
    }
  }

  void apply_trends(Batch& batch) {
    for (Row& row : batch.rows) {
      push(row, of(row.trend));
      store(&row.impulse[first_], of(row.impulse) + of(row.trend));
    }
  }

private:
  Lanes of(const ByLane<float>& values) const { return load<Lanes>(&values[first_]); }

  Lanes moved_on(const Row& row) const { return of(row.impulse) + of(row.trend) * task_.momentum; }

  Lanes speed(const Row& row) {
    Lanes linear = of(row.slack);
    for (std::size_t k = 0; k < row.direction.size(); ++k)
      linear += of(row.direction[k]) * (b_.linear(k) - a_.linear(k));
    Lanes angular = of(row.turn_b[0]) * b_.angular(0) - of(row.turn_a[0]) * a_.angular(0);
    for (std::size_t k = 1; k < Batch::spins; ++k)
      angular += of(row.turn_b[k]) * b_.angular(k) - of(row.turn_a[k]) * a_.angular(k);
    return linear + angular;
  }

  void push(const Row& row, const Lanes& impulse) {
    const Lanes on_a = impulse * of(batch_.inverse_mass_a);
    const Lanes on_b = impulse * of(batch_.inverse_mass_b);
    for (std::size_t k = 0; k < row.direction.size(); ++k) {
      a_.linear(k) -= of(row.direction[k]) * on_a;
      b_.linear(k) += of(row.direction[k]) * on_b;
    }
    for (std::size_t k = 0; k < Batch::spins; ++k) {
      a_.angular(k) -= of(row.turn_a[k]) * impulse;
      b_.angular(k) += of(row.turn_b[k]) * impulse;
    }
  }

  /// Returns the change.
  Lanes settle(Row& row, const Lanes& before, const Lanes& impulse) {
    const Lanes change = impulse - before;
    push(row, change);
    store(&row.trend[first_], impulse - of(row.impulse));
    store(&row.impulse[first_], impulse);
    return change;
  }

  const SweepTask<Dimension>& task_;
  const Batch& batch_;
  Index first_;
  Gathered<Lanes, Dimension> a_;
  Gathered<Lanes, Dimension> b_;
};

template <class Lanes, int Dimension, bool resists> SweepResidual sweep_batches(const SweepTask<Dimension> task) {
  std::array<Lanes, lane_count / width<Lanes>> squares{};
  std::array<Lanes, lane_count / width<Lanes>> rebounds{};
  Lanes worst{};
  for (const Index index : task.order) {
    SweepBatch<Dimension>& batch = task.batches[index];
    for (Index part = 0; part < squares.size(); ++part) {
      Visit<Lanes, Dimension> visit(task, batch, part * width<Lanes>);
      const Lanes load = visit.press(batch);
      visit.rub(batch, load);
      if constexpr (resists) {
        visit.resist_spinning(task.resistances[index], load);
        visit.rub(task.resistances[index], load);
      }
      visit.finish();
      squares[part] += visit.squares;
      rebounds[part] += visit.rebound;
      worst = larger(visit.worst, worst);
    }
  }
  SweepResidual residual;
  for (Index lane = 0; lane < lane_count; ++lane) {
    residual.squares += squares[lane / width<Lanes>][lane % width<Lanes>];
    residual.rebound += rebounds[lane / width<Lanes>][lane % width<Lanes>];
    residual.worst = std::max<float>(residual.worst, worst[lane % width<Lanes>]);
  }
  return residual;
}

template <class Lanes, int Dimension> SweepResidual sweep_with(const SweepTask<Dimension>& task) {
  return task.resistances.empty() ? sweep_batches<Lanes, Dimension, false>(task)
                                  : sweep_batches<Lanes, Dimension, true>(task);
}

template <class Lanes, int Dimension> void apply_with(const SweepTask<Dimension>& task) {
  for (const Index index : task.order) {
    for (Index first = 0; first < lane_count; first += width<Lanes>) {
      Visit<Lanes, Dimension> visit(task, task.batches[index], first);
      visit.apply_trends(task.batches[index]);
      if (!task.resistances.empty()) visit.apply_trends(task.resistances[index]);
      visit.finish();
    }
  }
}

#ifdef CAROM_HAS_AVX2_CODE
template <class Work> [[gnu::target("avx2"), gnu::flatten]] auto with_avx2(const Work& work) {
  return work(static_cast<const EightFloats*>(nullptr));
}
#endif

template <class Work> [[gnu::flatten]] auto with_four_lanes(const Work& work) {
  return work(static_cast<const FourFloats*>(nullptr));
}

/// `work` is given a null pointer to the widest vector that the processor has.
template <class Work> auto with_best_lanes(const Work& work) {
#ifdef CAROM_HAS_AVX2_CODE
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only read
  static const bool wide = processor_has_avx2() && std::getenv("CAROM_NO_SIMD") == nullptr;
  if (wide) return with_avx2(work);
#endif
  return with_four_lanes(work);
}

} // namespace

template <int Dimension> SweepResidual sweep(const SweepTask<Dimension>& task) {
  return with_best_lanes([&]<class Lanes>(const Lanes*) { return sweep_with<Lanes>(task); });
}

template <int Dimension> void apply_trends(const SweepTask<Dimension>& task) {
  with_best_lanes([&]<class Lanes>(const Lanes*) { apply_with<Lanes>(task); });
}

template SweepResidual sweep(const SweepTask<2>&);
template SweepResidual sweep(const SweepTask<3>&);
template void apply_trends(const SweepTask<2>&);
template void apply_trends(const SweepTask<3>&);

} // namespace carom::detail
