// The text dumps of LAMMPS and LIGGGHTS, in the styles `atom` and `custom`: frames of items, each headed "ITEM: NAME".
#include "io/read/ball_rows.hpp"
#include "io/read/expression.hpp"
#include "io/read/file_cell.hpp"
#include "io/read/frames.hpp"

#include <map>
#include <numeric>
#include <set>

namespace carom::detail {
namespace {

using DumpTriple = std::array<std::string, 3>;

/// All of a frame that comes before its atoms.
struct DumpHead {
  std::string time;
  std::optional<std::size_t> count;
  /// The words after BOX BOUNDS, and the three lines below.
  std::string box_kind;
  DumpTriple bounds;
  std::uint32_t box_line = 0;
  std::string columns;
  std::uint32_t columns_line = 0;
};

DumpHead read_dump_head(std::string_view line, TextLines& lines) {
  DumpHead head;
  for (;; line = next_in_frame(lines)) {
    if (!line.starts_with("ITEM:"))
      refuse("an ITEM must start here, not {}. Check the NUMBER OF ATOMS before.", in_quotes(line));
    const std::string item(trimmed(line.substr(5)));
    if (item.starts_with("ATOMS")) {
      if (!head.count || head.box_line == 0) refuse("the items NUMBER OF ATOMS and BOX BOUNDS must come before ATOMS.");
      head.columns = item.substr(5);
      head.columns_line = lines.number();
      return head;
    }
    if (item.starts_with("BOX BOUNDS")) {
      head.box_kind = item.substr(10);
      head.box_line = lines.number();
      for (std::string& bounds : head.bounds) bounds = next_in_frame(lines);
    } else if (item == "NUMBER OF ATOMS") {
      head.count = count_of_balls(next_in_frame(lines));
    } else if (item == "TIME") {
      head.time = program_number(next_in_frame(lines));
      evaluate<double>(head.time);
    } else if (item == "TIMESTEP" || item == "UNITS") {
      next_in_frame(lines);
    } else {
      refuse("the item {} is not of a dump of atoms. Write one with \"dump custom\".", in_quotes(item));
    }
  }
}

struct DumpBox {
  std::array<FileCell::Axis, 3> axes;
  Vector low;
  /// How far the top is moved along x.
  double tilt = 0;
  /// Along an axis on which it only wraps the atoms, it has no length as a cell.
  Vector lengths;
};

DumpBox read_dump_box(const DumpHead& head) {
  Words flags = split_words(head.box_kind);
  const bool tilted = !flags.empty() && flags[0] == "xy";
  if (tilted) flags.erase(flags.begin(), flags.begin() + std::min<std::ptrdiff_t>(3, std::ssize(flags)));
  if (flags.empty()) flags.assign(3, "pp");
  if (flags.size() != 3) refuse("the box is not along the axes. Write the dump without \"triclinic/general\".");
  DumpBox box;
  for (int axis = 0; axis < 3; ++axis) {
    const Words words = split_words(head.bounds.at(axis));
    if (words.size() != (tilted ? 3 : 2)) refuse("each line of BOX BOUNDS needs {} numbers.", tilted ? 3 : 2);
    std::string min = program_number(words[0]);
    std::string max = program_number(words[1]);
    if (const double tilt = tilted ? evaluate<double>(program_number(words[2])) : 0; tilt != 0) {
      if (axis > 0 || flags[0] != "pp" || flags[1] != "pp")
        refuse("the box is tilted, and Carom takes only a tilt xy with x and y periodic. Give a box along the axes.");
      box.tilt = tilt;
      // The bounds are those of the upright box around the tilted one.
      std::string& outer = tilt < 0 ? min : max;
      outer = fmt::format("{}", evaluate<double>(outer) - tilt);
    }
    box.low[axis] = evaluate<double>(min);
    box.lengths[axis] = evaluate<double>(max) - box.low[axis];
    if (box.lengths[axis] < 0) refuse("a line of BOX BOUNDS has its upper bound first. Swap the two.");
    const bool periodic = flags[axis] == "pp";
    if (periodic || flags[axis] == "ff") box.axes.at(axis) = {min, max, box.lengths[axis], periodic};
  }
  return box;
}

class DumpFrame {
public:
  DumpFrame(TextLines& lines, const Reading& reading) : lines_(lines), reading_(reading), rows_(reading.table) {}

  Tree read() {
    find_last();
    Tree scene{Tree::Kind::object, head_.box_line};
    if (!head_.time.empty()) scene.add("time", Tree::Kind::text, head_.time);
    try {
      box_ = read_dump_box(head_);
    } catch (const InputError&) {
      lines_.go_back_to(head_.box_line);
      throw;
    }
    lines_.go_back_to(head_.columns_line);
    read_columns(scene);
    read_atoms();
    if (types_.size() > 1 && !reading_.types_are_materials) note_passed_over(scene, types_passed_over);
    if (types_.size() > 1 && !has("mass"))
      note_passed_over(scene, "The dump has no column mass, so atoms of every type have the mass 1.");
    const bool flat = is_flat();
    if (flat) {
      rows_.flatten();
      box_.axes[2] = {};
    }
    FileCell(box_.axes, box_.tilt).add_domain(scene, extent_, flat ? 2 : 3);
    rows_.put_in(scene);
    return scene;
  }

private:
  void find_last() {
    while (const std::optional<std::string_view> line = lines_.next_filled()) {
      head_ = read_dump_head(*line, lines_);
      for (std::size_t i = 0; i < head_.count; ++i) next_in_frame(lines_);
    }
  }

  bool has(std::string_view column) const { return columns_.contains(column); }

  void read_columns(Tree& scene) {
    const Words names = split_words(head_.columns);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!columns_.emplace(names[i], i).second)
        refuse("the column {} appears twice. Remove one.", in_quotes(names[i]));
    }
    const std::vector<std::string_view> styles{"", "u", "s", "su"};
    const auto style = std::find_if(styles.begin(), styles.end(), [&](std::string_view ending) {
      return has(fmt::format("x{}", ending)) && has(fmt::format("y{}", ending));
    });
    if (style == styles.end()) refuse("atoms need a position. Dump the columns x, y and z.");
    for (int axis = 0; axis < 3; ++axis) position_.at(axis) = fmt::format("{}{}", "xyz"[axis], *style);
    is_scaled_ = style->starts_with('s');
    if (!has("radius") && !has("diameter") && reading_.radius.empty())
      refuse("the atoms have no radius. Dump the column radius, or give one for all with the flag --radius R.");

    constexpr std::string_view known =
        "id type radius diameter mass x y z xu yu zu xs ys zs xsu ysu zsu ix iy iz vx vy vz "
        "omegax omegay omegaz";
    const Words used = split_words(known);
    std::vector<std::string> others;
    for (const std::string_view name : names) {
      if (std::find(used.begin(), used.end(), name) == used.end()) others.push_back(in_quotes(name));
    }
    if (!others.empty())
      note_passed_over(scene, fmt::format("Columns of the dump were passed over: {}.", listed(others, 24)));
  }

  /// A dump from several processors is in no order. Balls go by their ids, and keep them as names unless those are 1 to
  /// N.
  void read_atoms() {
    const std::size_t count = head_.count.value_or(0);
    std::vector<std::size_t> ids;
    if (has("id")) {
      for (std::size_t i = 0; i < count; ++i) ids.push_back(id_in(next_atom()));
      lines_.go_back_to(head_.columns_line);
    }
    std::vector<Index> order(ids.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return ids[a] < ids[b]; });
    for (std::size_t k = 1; k < order.size(); ++k) {
      if (ids[order[k]] != ids[order[k - 1]]) continue;
      lines_.go_back_to(head_.columns_line + 1 + order[k]);
      refuse("the id {} appears twice. Give each atom its own.", ids[order[k]]);
    }
    const bool named = !ids.empty() && (ids[order.front()] != 1 || ids[order.back()] != count);
    rows_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      Tree ball = read_atom(next_atom());
      if (named) ball.add("name", Tree::Kind::text, std::to_string(ids[i]));
      rows_.add(std::move(ball));
    }
    if (!std::is_sorted(order.begin(), order.end())) rows_.reorder(order);
  }

  Words next_atom() {
    Words words = split_words(next_in_frame(lines_));
    if (words.size() != columns_.size())
      refuse("there are {} columns, but ITEM: ATOMS lists {}. Make them agree.", words.size(), columns_.size());
    return words;
  }

  std::size_t id_in(const Words& words) const {
    const std::string_view word = words[columns_.at("id")];
    const std::optional<std::size_t> id = whole_number(word);
    if (!id) refuse("the id is {}, but must be a whole number.", in_quotes(word));
    return *id;
  }

  std::string number(const Words& words, std::string_view column) const {
    return has(column) ? program_number(words[columns_.at(column)]) : "0";
  }

  DumpTriple numbers(const Words& words, const DumpTriple& columns) const {
    return {number(words, columns[0]), number(words, columns[1]), number(words, columns[2])};
  }

  DumpTriple position_in(const Words& words) const {
    DumpTriple position = numbers(words, position_);
    const double height = is_scaled_ ? evaluate<double>(position[1]) : 0;
    for (int axis = 0; is_scaled_ && axis < 3 && has(position_.at(axis)); ++axis) {
      const double along = evaluate<double>(position.at(axis)) * box_.lengths[axis];
      position.at(axis) = fmt::format("{}", box_.low[axis] + along + (axis == 0 ? height * box_.tilt : 0));
    }
    if (position_[1].ends_with('u') && box_.axes[1].periodic) rewrap(position, words);
    return position;
  }

  /// Under shear, an atom's velocity is that of its image in the box, and so must its place be.
  void rewrap(DumpTriple& position, const Words& words) const {
    const auto y = evaluate<double>(position[1]);
    const double image =
        has("iy") ? evaluate<double>(number(words, "iy")) : std::floor((y - box_.low.y) / box_.lengths.y);
    if (image == 0 || box_.lengths.y == 0) return;
    position[0] = fmt::format("{}", evaluate<double>(position[0]) - image * box_.tilt);
    position[1] = fmt::format("{}", y - image * box_.lengths.y);
  }

  Tree read_atom(const Words& words) {
    Tree ball{Tree::Kind::object, lines_.number()};
    const bool by_diameter = has("diameter") && !has("radius");
    const std::string_view key = by_diameter ? "diameter" : "radius";
    const std::string size = has(key) ? number(words, key) : reading_.radius;
    ball.add(key, Tree::Kind::text, size);
    if (has("mass")) ball.add("mass", Tree::Kind::text, number(words, "mass"));
    const std::array<double, 3> position = add_vector(ball, "position", position_in(words));
    const std::array<double, 3> velocity = add_vector(ball, "velocity", numbers(words, {"vx", "vy", "vz"}));
    std::array<double, 3> spin{};
    if (has("omegax") || has("omegay") || has("omegaz"))
      spin = add_vector(ball, "spin", numbers(words, {"omegax", "omegay", "omegaz"}));
    extent_.include(position, evaluate<double>(size) / (by_diameter ? 2 : 1));
    extent_.flat = extent_.flat && position[2] == 0 && velocity[2] == 0 && spin[0] == 0 && spin[1] == 0;
    if (has("type")) {
      const std::string_view type = words[columns_.at("type")];
      if (reading_.types_are_materials) ball.add("material", Tree::Kind::text, type);
      if (types_.size() < 2) types_.emplace(type);
    }
    return ball;
  }

  /// In two dimensions LAMMPS has a thin box that is periodic along z, and 1 thick by default.
  bool is_flat() const {
    const FileCell::Axis& z = box_.axes[2];
    const bool thin = z.periodic && (z.length == 1 || z.length <= 4 * extent_.largest_radius);
    return extent_.flat && (thin || !has(position_[2]));
  }

  TextLines& lines_;
  const Reading& reading_;
  BallRows rows_;
  DumpHead head_;
  DumpBox box_;
  /// The names lie in `head_`.
  std::map<std::string_view, std::size_t> columns_;
  DumpTriple position_;
  bool is_scaled_ = false;
  BallExtent extent_;
  /// Up to two of them.
  std::set<std::string> types_;
};

} // namespace

Tree parse_dump(const Input& input, const Reading& reading) {
  return read_lines(input, [&](TextLines& lines) { return DumpFrame(lines, reading).read(); });
}

} // namespace carom::detail
