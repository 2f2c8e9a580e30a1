// Left-looking supernodal L D Lᵀ (Ng and Peyton 1993), without pivoting.
//
// It is the project's own because Eigen's is not supernodal, which large racks need, and those that
// are rest on a BLAS, whose bits differ between machines.
#pragma once

#include "numeric/interruption.hpp"
#include "solver/linear/panel_product.hpp"
#include "solver/linear/sparse_rows.hpp"
#include "solver/linear/supernodes.hpp"

#include <optional>
#include <type_traits>

namespace carom::detail {

template <class Real> class SparseLdl {
public:
  Supernodes pattern;
  /// A row whose pivot falls to this share of its diagonal depends on earlier ones, and is left out.
  std::optional<double> least_pivot;

  /// `below` holds each column's entries under the diagonal. Rows that are not `included` are
  /// treated as absent.
  void factor(const SparseRows<Real>& below, const std::vector<Real>& diagonal, const Flags& included) {
    const std::size_t node_count = pattern.nodes().size();
    resize_interruptibly(values_, pattern.value_count());
    inverse_pivots_.resize(diagonal.size());
    place_.resize(diagonal.size());
    waiting_.assign(node_count, no_index);
    next_waiting_.resize(node_count);
    rows_done_.resize(node_count);
    for (Index n = 0; n < node_count; ++n) {
      const Node& node = pattern.nodes()[n];
      load_panel(node, below, diagonal, included);
      for (Index earlier = waiting_[n]; earlier != no_index;) {
        const Index next = next_waiting_[earlier];
        subtract_update(earlier, node);
        earlier = next;
      }
      factor_panel(node, diagonal, included);
      wait_for_next_target(n, node.width);
    }
  }

  bool is_absent(Index row) const { return inverse_pivots_[row] == Real(0); }

  /// Solves in place. Absent rows get zero.
  void solve(std::vector<Real>& x) {
    Interruptible::poll(static_cast<int>(x.size()));
    for (const Node& node : pattern.nodes()) {
      gather(node, x);
      for (std::size_t k = 0; k < node.width; ++k) {
        const Real* entries = column(node, k);
        const Real value = work_[k];
        for (std::size_t i = k + 1; i < node.height; ++i) work_[i] -= entries[i] * value;
      }
      const auto rows = pattern.rows(node);
      for (std::size_t i = 0; i < node.height; ++i) x[rows[i]] = work_[i];
    }
    for (auto node = pattern.nodes().rbegin(); node != pattern.nodes().rend(); ++node) {
      gather(*node, x);
      for (std::size_t k = node->width; k-- > 0;) {
        const std::size_t own = node->first_column + k;
        work_[k] = work_[k] * inverse_pivots_[own] - dot_below(column(*node, k), k + 1, node->height);
        x[own] = work_[k];
      }
    }
  }

private:
  using Node = Supernodes::Node;

  Real* column(const Node& node, std::size_t k) { return values_.data() + node.first_value + k * node.height; }

  void gather(const Node& node, const std::vector<Real>& x) {
    if (work_.size() < node.height) work_.resize(node.height);
    const auto rows = pattern.rows(node);
    for (std::size_t i = 0; i < node.height; ++i) work_[i] = x[rows[i]];
  }

  /// Two running sums, so that each addition need not wait for the last.
  Real dot_below(const Real* entries, std::size_t i, std::size_t end) const {
    Real even(0);
    Real odd(0);
    for (; i + 1 < end; i += 2) {
      even += entries[i] * work_[i];
      odd += entries[i + 1] * work_[i + 1];
    }
    if (i < end) even += entries[i] * work_[i];
    return even + odd;
  }

  void load_panel(const Node& node, const SparseRows<Real>& below, const std::vector<Real>& diagonal,
                  const Flags& included) {
    const auto rows = pattern.rows(node);
    for (Index i = 0; i < node.height; ++i) place_[rows[i]] = i;
    std::fill_n(column(node, 0), std::size_t{node.height} * node.width, Real(0));
    for (Index k = 0; k < node.width; ++k) {
      if (!included[node.first_column + k]) continue;
      Real* entries = column(node, k);
      entries[k] = diagonal[node.first_column + k];
      for (const auto& [row, value] : below[node.first_column + k]) {
        if (included[row]) entries[place_[row]] = value;
      }
    }
  }

  void wait_for_next_target(Index n, Index rows_done) {
    const Node& node = pattern.nodes()[n];
    rows_done_[n] = rows_done;
    if (rows_done == node.height) return;
    Index& first = waiting_[pattern.node_of(pattern.rows(node)[rows_done])];
    next_waiting_[n] = first;
    first = n;
  }

  /// Leaves L D Lᵀ in `work_`: the node's first `depth` columns, from row `top` down, against
  /// `width` of those rows.
  void multiply_panel(const Node& node, std::size_t top, std::size_t depth, std::size_t width) {
    const std::size_t height = node.height - top;
    if (work_.size() < height * width) work_.resize(height * width);
    if (scaled_.size() < depth * width) scaled_.resize(depth * width);
    for (std::size_t k = 0; k < depth; ++k) {
      const Real* entries = column(node, k);
      for (std::size_t j = 0; j < width; ++j) scaled_[j * depth + k] = entries[top + j] * entries[k];
    }
    const PanelProduct<Real> product{
        column(node, 0) + top, scaled_.data(), work_.data(), node.height, height, depth, width};
    if constexpr (std::is_same_v<Real, double>) {
      multiply_tiled(product);
    } else {
      multiply(product);
    }
  }

  void subtract_update(Index earlier, const Node& target) {
    Interruptible::poll();
    const Node& source = pattern.nodes()[earlier];
    const Index top = rows_done_[earlier];
    const auto rows = pattern.rows(source).subspan(top);
    Index width = 0;
    while (width < rows.size() && rows[width] < target.first_column + target.width) ++width;
    multiply_panel(source, top, source.width, width);
    if (targets_.size() < rows.size()) targets_.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) targets_[i] = place_[rows[i]];
    for (std::size_t j = 0; j < width; ++j) {
      Real* entries = column(target, targets_[j]);
      const Real* update = work_.data() + j * rows.size();
      for (std::size_t i = j; i < rows.size(); ++i) entries[targets_[i]] -= update[i];
    }
    wait_for_next_target(earlier, top + width);
  }

  /// Leaves L under the panel's diagonal, and D on it.
  void factor_panel(const Node& node, const std::vector<Real>& diagonal, const Flags& included) {
    Interruptible::poll();
    for (std::size_t k = 0; k < node.width; ++k) {
      Real& inverse = inverse_pivots_[node.first_column + k];
      inverse = Real(0);
      if (!included[node.first_column + k]) continue;
      Real* entries = column(node, k);
      if (k > 0) {
        multiply_panel(node, k, k, 1);
        for (std::size_t i = k; i < node.height; ++i) entries[i] -= work_[i - k];
      }
      if (least_pivot && to_double(entries[k]) <= *least_pivot * to_double(diagonal[node.first_column + k])) {
        std::fill(entries + k, entries + node.height, Real(0));
        continue;
      }
      const Real scale = Real(1) / entries[k];
      for (std::size_t i = k + 1; i < node.height; ++i) entries[i] = entries[i] * scale;
      inverse = scale;
    }
  }

  std::vector<Real> values_;
  std::vector<Real> inverse_pivots_;
  std::vector<Index> place_;
  /// For each node, the list of earlier ones that have still to update it.
  std::vector<Index> waiting_;
  std::vector<Index> next_waiting_;
  std::vector<Index> rows_done_;
  std::vector<Index> targets_;
  std::vector<Real> scaled_;
  std::vector<Real> work_;
};

} // namespace carom::detail
