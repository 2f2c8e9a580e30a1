// The pattern of a Cholesky factor, as supernodes: runs of columns that share their rows and can be
// stored as dense panels.
#pragma once

#include "numeric/real.hpp"

#include <span>

namespace carom::detail {

/// The places of a symmetric matrix's entries left of the diagonal, row by row.
struct LowerPattern {
  std::vector<std::size_t> start{0};
  std::vector<Index> columns;
};

class Supernodes {
public:
  static constexpr Index widest = 48;

  struct Node {
    Index first_column = 0;
    Index width = 0;
    Index height = 0;
    std::size_t first_row = 0;
    std::size_t first_value = 0;
  };

  /// False, early, if the factor would have more than `most_entries`.
  bool analyse(const LowerPattern& pattern, std::size_t most_entries);

  const std::vector<Node>& nodes() const { return nodes_; }
  Index node_of(Index column) const { return node_of_[column]; }
  /// In rising order, so the node's own columns come first.
  std::span<const Index> rows(const Node& node) const { return {rows_.data() + node.first_row, node.height}; }
  std::size_t value_count() const { return value_count_; }

private:
  bool count_columns(const LowerPattern& pattern, std::size_t most_entries);
  void group_columns();
  void list_rows(const LowerPattern& pattern);

  std::vector<Node> nodes_;
  std::vector<Index> node_of_;
  std::vector<Index> rows_;
  std::size_t value_count_ = 0;
  std::vector<Index> parent_;
  std::vector<Index> visited_;
  std::vector<Index> counts_;
};

} // namespace carom::detail
