#include "carom/io.hpp"
#include "text/words.hpp"

namespace carom {

std::span<const Example> examples() {
  static const std::vector<Example> all{
#include "example_scenes.inc" // made from scenes/ by the build
  };
  return all;
}

const Example& example(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Example& candidate : examples()) {
    if (candidate.name == detail::lower_case(name)) return candidate;
    names.push_back(candidate.name);
  }
  const std::string remedy = detail::suggestion(name, names);
  detail::refuse("there is no example {}. {}", detail::in_quotes(name),
                 remedy.ends_with('?') ? remedy : "`carom examples` lists them.");
}

} // namespace carom
