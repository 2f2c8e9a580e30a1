#include "chaos_commands.hpp"

#include "commands.hpp"
#include "frontend/lyapunov_run.hpp"
#include "progress.hpp"
#include "signals.hpp"
#include "system/system.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cmath>
#include <iostream>

namespace carom::cli {
namespace {

std::uint64_t count_flag(std::string_view flag, const std::string& text) {
  return flag_count(flag, text, 0, 1e15, "a whole number from 0 to 1e15");
}

void pour(RandomStream& stream, std::optional<std::uint64_t> left, std::ostream& out) {
  std::vector<char> block(std::size_t{1} << 16U);
  while (left != 0U) {
    if (left) {
      block.resize(static_cast<std::size_t>(std::min<std::uint64_t>(block.size(), *left)));
      *left -= block.size();
    }
    stream.fill(std::as_writable_bytes(std::span(block)));
    errno = 0;
    if (out.write(block.data(), static_cast<std::streamsize>(block.size())).flush()) continue;
    if (errno == EPIPE) return; // the reader has had enough
    throw Error("writing to standard output failed: it is closed, or the disk is full.");
  }
}

} // namespace

void random_command(const Request& request, const Streams& streams) {
  const std::uint64_t seed = request.seed ? count_flag("--seed", *request.seed) : 1;
  std::optional<std::uint64_t> count;
  if (request.bytes) count = count_flag("--bytes", *request.bytes);
  const std::string file = request.outputs.empty() ? "-" : request.outputs.front();
  if (file == "-" ? &streams.out == &std::cout && detail::os::is_terminal(detail::os::standard_output)
                  : detail::os::names_a_terminal(path_of(file))) {
    throw InputError("raw bytes would garble the terminal. Give --bytes N --output FILE, or a pipe, as in "
                     "`carom random --bytes 32 | od -An -tx1`.");
  }
  RandomStream stream(seed);
  if (file == "-") {
    pour(stream, count, streams.out);
    return;
  }
  if (!count) throw InputError(file + ": an endless stream would fill the disk. Give --bytes N.");
  const Interruption interruption;
  stream.save(path_of(file), *count, [&](std::uint64_t) {
    if (Interruption::requested()) throw Error("interrupted, so " + file + " was not written.");
  });
}

void lyapunov_command(const Request& request, const Streams& streams) {
  if (!request.until) throw InputError("lyapunov needs to know when to stop. Give --until T.");
  Scene scene = load_scene(request, streams.in);
  const double start = scene.time;
  const double until = flag_number("--until", *request.until, std::nextafter(start, 1e50), 1e50,
                                   fmt::format("after the scene's time, {}, and at most 1e50", start));
  const double warmup = request.warmup ? flag_number("--warmup", *request.warmup, start, std::nextafter(until, start),
                                                     "from the scene's time to before --until")
                                       : start + (until - start) / 10;
  LyapunovMeter meter = naming_scene(request, [&] { return LyapunovMeter(World(std::move(scene))); });

  const Interruption interruption;
  const auto measure = [&] {
    Progress progress(streams.errors);
    return frontend::measure_until(meter, warmup, until, [&] {
      const World& world = meter.world();
      progress.show((world.time() - start) / (until - start), world.time(), world.collisions());
      return !Interruption::requested();
    });
  };
  if (!naming_scene(request, measure)) throw Error("interrupted during the warm-up.");
  const LyapunovResult result = naming_scene(request, [&] { return meter.result(); });
  if (request.json) {
    write_json(streams.out, result);
  } else {
    write_table(streams.out, result);
  }
  if (Interruption::requested())
    throw Error(fmt::format("interrupted at time {}. The exponent is that of the run up to then.", result.until));
}

} // namespace carom::cli
