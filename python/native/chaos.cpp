#include "calls.hpp"
#include "frontend/lyapunov_run.hpp"

namespace carom::python {
namespace {

std::string lyapunov_json(const Source& source, double warmup, double duration) {
  return interruptibly([&] {
    Scene scene = source.scene();
    const double start = scene.time;
    return frontend::naming(source.name, [&] {
      LyapunovMeter meter{World(std::move(scene))};
      frontend::measure_until(meter, start + warmup, start + warmup + duration, [] {
        detail::Interruptible::poll(detail::Interruptible::stride);
        return true;
      });
      return written([&](std::ostream& out) { write_json(out, meter.result()); });
    });
  });
}

void fill_randomly(const nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig>& bytes, std::uint64_t seed) {
  interruptibly([&] {
    RandomStream stream(seed);
    for (std::span left(bytes.data(), bytes.size()); !left.empty();) {
      const std::size_t count = std::min<std::size_t>(left.size(), 1U << 18U);
      stream.fill(std::as_writable_bytes(left.first(count)));
      left = left.subspan(count);
      detail::Interruptible::poll(detail::Interruptible::stride);
    }
  });
}

} // namespace

void bind_chaos(nb::module_& module) {
  module.def("lyapunov", lyapunov_json);
  module.def("fill_randomly", fill_randomly);
}

} // namespace carom::python
