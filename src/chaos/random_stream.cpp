// In equilibrium a collision of two disks has seven independent coordinates, each with a smooth
// distribution. Their middle bits are the stream, as they are: nothing is hashed or mixed in.
#include "carom/chaos.hpp"

#include "numeric/portable_math.hpp"
#include "numeric/vector_math.hpp"
#include "storage/whole_file.hpp"

namespace carom {
namespace {

constexpr std::size_t disk_count = 128;
/// In diameters. It is a whole number, so that the middle bits of a uniform position are uniform.
constexpr double box_side = 16;
/// The starting lattice is forgotten within a tenth of these.
constexpr std::uint64_t discarded_collisions = 200 * disk_count;
constexpr std::uint64_t collisions_a_refill = 512;

using Coordinates = std::array<double, 7>;

/// Each is of order 1, or a position.
Coordinates coordinates_of(const ContactResult& contact, const Vector& velocity_a, const Vector& velocity_b) {
  const Vector& normal = contact.normal;
  const Vector tangent = detail::left_of(normal);
  const Vector relative = velocity_b - velocity_a;
  const Vector total = velocity_a + velocity_b;
  // From -1 to 1, with the same density at both ends.
  const double slope = std::abs(normal.y) < std::abs(normal.x) ? normal.y / normal.x : normal.x / normal.y;
  return {contact.point.x,    contact.point.y,    slope, dot(relative, normal), dot(relative, tangent),
          dot(total, normal), dot(total, tangent)};
}

/// The bits worth 2^-9 to 2^-40. Higher ones would show the distribution's shape, and lower ones come
/// near to the round-off of a position, 2^-49.
std::uint32_t middle_bits(double value) {
  const double scaled = value * 0x1p40;
  const auto whole = static_cast<std::int64_t>(scaled);
  // Rounded down, not towards zero, so that the two halves of a distribution join smoothly.
  return static_cast<std::uint32_t>(whole - (scaled < static_cast<double>(whole) ? 1 : 0));
}

} // namespace

RandomStream::RandomStream(std::uint64_t seed)
    : gas_({.gas = Gas{.count = disk_count,
                       .packing = disk_count * detail::pi / (4 * box_side * box_side),
                       .seed = seed,
                       .start = GasStart::lattice}}) {
  gas_.advance_to(detail::infinity, discarded_collisions);
}

void RandomStream::refill() {
  drawn_.clear();
  used_ = 0;
  // It is set each time, because the stream may have been copied or moved.
  gas_.on_collision([this](double, const ContactResult& contact) {
    std::array<std::byte, std::tuple_size_v<Coordinates> * sizeof(result_type)> bytes{};
    std::size_t next = 0;
    for (const double value : coordinates_of(contact, gas_.state(contact.a).velocity, gas_.state(contact.b).velocity)) {
      const std::uint32_t bits = middle_bits(value);
      for (const unsigned place : {0U, 8U, 16U, 24U}) bytes[next++] = static_cast<std::byte>(bits >> place);
    }
    drawn_.insert(drawn_.end(), bytes.begin(), bytes.end());
  });
  gas_.advance_to(detail::infinity, gas_.collisions() + collisions_a_refill);
}

void RandomStream::fill(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (used_ == drawn_.size()) refill();
    const std::size_t count = std::min(bytes.size(), drawn_.size() - used_);
    std::copy_n(drawn_.data() + used_, count, bytes.data());
    used_ += count;
    bytes = bytes.subspan(count);
  }
}

RandomStream::result_type RandomStream::operator()() {
  std::array<std::byte, sizeof(result_type)> bytes{};
  fill(bytes);
  result_type word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) word |= std::to_integer<result_type>(bytes[i]) << (8 * i);
  return word;
}

void RandomStream::save(const std::filesystem::path& file, std::uint64_t count,
                        const std::function<void(std::uint64_t)>& on_progress) {
  detail::WholeFile whole(file);
  std::vector<char> block(std::size_t{1} << 16U);
  for (std::uint64_t written = 0; written < count;) {
    block.resize(static_cast<std::size_t>(std::min<std::uint64_t>(block.size(), count - written)));
    fill(std::as_writable_bytes(std::span(block)));
    whole.stream().write(block.data(), static_cast<std::streamsize>(block.size()));
    written += block.size();
    if (on_progress) on_progress(written);
  }
  whole.commit();
}

} // namespace carom
