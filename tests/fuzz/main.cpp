// libFuzzer's entry points. scripts/fuzz names the reader in the environment.
#include "fuzz/readers.hpp"
#include "numeric/random.hpp"
#include "support/sections.hpp"

#include <carom/error.hpp>

#include <iostream>

// NOLINTBEGIN(readability-identifier-naming,concurrency-mt-unsafe): libFuzzer's names, on its one thread
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

using namespace carom::detail;

std::string setting(const char* name) {
  if (const char* value = std::getenv(name)) return value;
  std::cerr << name << " is not set. Use scripts/fuzz.\n";
  std::exit(2);
}

std::string mutated(std::string bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 64);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
  return bytes;
}

/// Changes or renames one section and mends the checksums, which would otherwise stop every change at the door.
std::string forged(std::string_view checkpoint, Random& random) {
  constexpr std::size_t usual_sections = 6;
  std::size_t passed_over = random.below(usual_sections);
  return carom::test::with_sections_changed(checkpoint, [&](std::string& name, std::string& bytes) {
    if (passed_over-- != 0) return;
    if (random.below(32) == 0) name += " of another release";
    bytes = mutated(bytes);
  });
}

} // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  static const bool reads_checkpoints = setting("CAROM_FUZZ_READER") == "checkpoint";
  Random random(seed);
  if (!reads_checkpoints || random.below(8) == 0) return LLVMFuzzerMutate(data, size, most);
  try {
    char* bytes = reinterpret_cast<char*>(data);
    return forged({bytes, size}, random).copy(bytes, most);
  } catch (const carom::InputError&) {
    return LLVMFuzzerMutate(data, size, most);
  }
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string reader = setting("CAROM_FUZZ_READER");
  const std::string fault = carom::test::fault_in_reading(reader, {reinterpret_cast<const char*>(data), size});
  if (fault.empty()) return 0;
  std::cerr << "FAULT: " << fault << '\n';
  std::abort();
}
// NOLINTEND(readability-identifier-naming,concurrency-mt-unsafe)
