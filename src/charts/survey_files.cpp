// A survey's folder: a table and a chart for each series.
#include "charts/charts.hpp"
#include "storage/whole_file.hpp"
#include "system/system.hpp"
#include "text/words.hpp"

namespace carom {
namespace detail {
namespace {

void make_survey_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    refuse("{}: the folder cannot be made: {}. Name one that is there or can be made.", in_quotes(os::name_of(folder)),
           error.message());
  }
}

void write_series(std::ostream& out, const Survey::Series& series) {
  const std::vector<Survey::Series::Column>& columns = series.columns;
  for (std::size_t k = 0; k < columns.size(); ++k) out << columns[k].name << (k + 1 < columns.size() ? ',' : '\n');
  for (std::size_t row = 0; row < columns[0].values.size(); ++row) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const double value = columns[k].values[row];
      // Fifteen digits show 0.3 for three times 0.1.
      if (!std::isnan(value)) out << fmt::format("{:.15g}", value);
      out << (k + 1 < columns.size() ? ',' : '\n');
    }
  }
}

} // namespace

} // namespace detail

void Survey::prepare(const World& world, const std::filesystem::path& folder, const SurveyOptions& options) {
  detail::check_survey_options(options, world, world.time());
  const detail::Population population = detail::Population::of(world);
  detail::make_survey_folder(folder);
  for (const std::string_view name : detail::series_names(population)) {
    for (const char* ending : {".csv", ".svg"})
      const detail::WholeFile checked(folder / detail::os::path_of(std::string(name) + ending));
  }
}

void Survey::write(const std::filesystem::path& folder) const {
  detail::make_survey_folder(folder);
  for (const std::string_view name : series_names()) {
    const Series values = series(name);
    detail::WholeFile table(folder / detail::os::path_of(std::string(name) + ".csv"));
    detail::write_series(table.stream(), values);
    table.commit();
    detail::WholeFile chart(folder / detail::os::path_of(std::string(name) + ".svg"));
    chart.stream() << detail::chart_of(*parts_, name, values);
    chart.commit();
  }
}

} // namespace carom
