// The standard library's transcendental functions differ between platforms in the last bit. These
// use only + - × ÷, so they do not.
#pragma once

namespace carom::detail {

inline constexpr double pi = 3.141592653589793; // NOLINT(modernize-use-std-numbers): not in emscripten

struct SineCosine {
  double sine = 0;
  double cosine = 1;
};

SineCosine sine_cosine(double angle);
/// Of a positive number.
double logarithm(double value);
/// Of a positive number.
double cube_root(double value);
/// The angle whose sine and cosine are in this ratio. Neither is negative.
double acute_angle(double sine, double cosine);

} // namespace carom::detail
