#include "measure/mean_histogram.hpp"

#include "measure/population.hpp"
#include "storage/archive.hpp"

namespace carom::detail {
namespace {

constexpr std::size_t most_histogram_blocks = 16;

} // namespace

void MeanHistogram::Block::add(const std::vector<double>& counts, double factor) {
  for (std::size_t bin = 0; bin < sums.size(); ++bin) sums[bin] += factor * counts[bin];
}

void MeanHistogram::add(const std::vector<double>& counts, double weight) {
  if (blocks_.empty() || blocks_.back().weight >= block_weight_) {
    if (blocks_.size() == most_histogram_blocks) {
      for (std::size_t k = 0; k < most_histogram_blocks / 2; ++k) {
        Block merged = std::move(blocks_[2 * k]);
        merged.add(blocks_[2 * k + 1].sums, 1);
        merged.weight += blocks_[2 * k + 1].weight;
        blocks_[k] = std::move(merged);
      }
      blocks_.resize(most_histogram_blocks / 2);
      block_weight_ = total_weight() / static_cast<double>(blocks_.size());
    }
    blocks_.push_back({0, std::vector<double>(bins_)});
  }
  blocks_.back().add(counts, weight);
  blocks_.back().weight += weight;
}

double MeanHistogram::total_weight() const {
  double weight = 0;
  for (const Block& block : blocks_) weight += block.weight;
  return weight;
}

double MeanHistogram::mean(std::size_t bin) const {
  double sum = 0;
  for (const Block& block : blocks_) sum += block.sums[bin];
  return blocks_.empty() ? unknown_value : sum / total_weight();
}

double MeanHistogram::error(std::size_t bin) const {
  if (blocks_.size() < most_histogram_blocks / 2) return unknown_value;
  const double centre = mean(bin);
  double squares = 0;
  for (const Block& block : blocks_) squares += square(block.sums[bin] - centre * block.weight);
  const auto count = static_cast<double>(blocks_.size());
  return std::sqrt(squares * count / (count - 1)) / total_weight();
}

void MeanHistogram::Block::persist(Archive& archive) { archive(weight, sums); }

void MeanHistogram::persist(Archive& archive) {
  archive(block_weight_, blocks_);
  const auto fits = [this](const Block& block) { return block.sums.size() == bins_; };
  archive.require(blocks_.size() <= most_histogram_blocks && std::all_of(blocks_.begin(), blocks_.end(), fits),
                  "a histogram does not fit this world");
}

} // namespace carom::detail
