#include "io/read/csv_last_frame.hpp"

#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom::detail {
namespace {

/// A spreadsheet keeps 15 digits.
constexpr double time_round_off = 1e-14;

bool in_one_place(const Tree& a, const Tree& b) {
  const std::vector<Tree>& first = a.find("position")->items;
  return std::equal(first.begin(), first.end(), b.find("position")->items.begin(),
                    [](const Tree& p, const Tree& q) { return p.text == q.text; });
}

} // namespace

bool LastFrame::is_last(double time) const { return latest() - time <= time_round_off * std::abs(latest()); }

std::size_t LastFrame::last_size() const {
  std::size_t rows = 0;
  for (const auto& [time, size] : sizes_) rows += is_last(time) ? size : 0;
  return rows;
}

void LastFrame::add(Tree body, double time) {
  const Tree* name = body.find("name");
  if (name != nullptr) {
    const auto [found, is_new] = by_name_.try_emplace(name->text, Entry{bodies_.size(), time});
    Entry& entry = found->second;
    // A run that ends with an impact can write two frames of one time: before it, and after it.
    if (!is_new && (time != entry.time || in_one_place(body, bodies_[entry.place]))) {
      if (time >= entry.time) bodies_[entry.place] = std::move(body);
      entry.time = std::max(entry.time, time);
      return;
    }
  }
  bodies_.push_back(std::move(body));
}

std::string LastFrame::missing_balls() const {
  std::vector<std::string> names;
  for (const std::string& name : earlier_) {
    if (!by_name_.contains(name)) names.push_back(in_quotes(name));
  }
  if (!earlier_.empty()) return listed(names);
  std::size_t most = 0;
  for (const auto& [time, size] : sizes_) most = std::max(most, is_last(time) ? 0 : size);
  return most > bodies_.size() ? fmt::format("{} in all", most - bodies_.size()) : "";
}

} // namespace carom::detail
