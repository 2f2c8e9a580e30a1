#include "io/svg/flipbook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace carom::detail {
namespace {

constexpr std::size_t most_turns = 200;
constexpr std::size_t most_bytes = 2'500'000;

struct Page {
  /// The share of the loop at which it appears.
  double start = 0;
  std::vector<std::string> elements;
};

std::vector<Page> distinct_pages(const std::function<std::vector<std::string>(double)>& page) {
  std::size_t bytes = 1;
  for (const std::string& element : page(0)) bytes += element.size();
  const std::size_t turns = std::clamp<std::size_t>(most_bytes / bytes, 1, most_turns);
  std::vector<Page> pages;
  for (std::size_t turn = 0; turn <= turns; ++turn) {
    const double share = static_cast<double>(turn) / static_cast<double>(turns);
    std::vector<std::string> elements = page(share);
    if (pages.empty() || elements != pages.back().elements)
      pages.push_back({playing_share * share, std::move(elements)});
  }
  return pages;
}

} // namespace

std::string flipbook(const std::function<std::vector<std::string>(double)>& page) {
  const std::vector<Page> pages = distinct_pages(page);
  std::map<std::string_view, int> uses;
  for (const Page& each : pages) {
    for (const std::string& element : each.elements) ++uses[element];
  }
  // What stands still is written once.
  std::map<std::string_view, std::string> references;
  std::string svg = "<defs>\n";
  for (const auto& [element, count] : uses) {
    if (count == 1 || element.empty()) continue;
    svg += fmt::format("<g id=\"f{}\">{}</g>\n", references.size(), element);
    references.emplace(element, fmt::format(R"(<use href="#f{}"/>)", references.size()));
  }
  svg += "</defs>\n";
  for (std::size_t i = 0; i < pages.size(); ++i) {
    const bool last = i + 1 == pages.size();
    svg += fmt::format(
        R"(<g{}><animate attributeName="display" dur="{}s" repeatCount="indefinite" calcMode="discrete" keyTimes="0;{:.5g}{}" values="none;inline{}"/>)",
        last ? "" : R"( display="none")", loop_seconds, pages[i].start,
        last ? "" : fmt::format(";{:.5g}", pages[i + 1].start), last ? "" : ";none");
    for (const std::string& element : pages[i].elements) {
      const auto reference = references.find(element);
      svg += reference == references.end() ? element : reference->second;
    }
    svg += "</g>\n";
  }
  return svg;
}

} // namespace carom::detail
