// libFuzzer's entry points. scripts/fuzz names the reader and a scratch file in the environment.
#include "fuzz/readers.hpp"
#include "io/checkpoint/sections.hpp"
#include "numeric/random.hpp"

#include <carom/error.hpp>

#include <iostream>
#include <sstream>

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

/// Changes or drops one section and mends the checksums, which would otherwise stop every change at the door.
std::string forged(std::string_view checkpoint, Random& random) {
  const std::string file = setting("CAROM_FUZZ_SCRATCH");
  std::ofstream(file, std::ios::binary) << checkpoint;
  SectionReader reader(file);
  SectionWriter writer(file);
  const std::size_t chosen = random.below(std::max<std::size_t>(1, reader.sections().size()));
  for (std::size_t i = 0; i < reader.sections().size(); ++i) {
    if (i == chosen && random.below(32) == 0) continue;
    const Section& section = reader.sections()[i];
    std::string bytes(section.size, '\0');
    const auto transfer = [&](Archive& archive) { archive.transfer_bytes(bytes.data(), bytes.size()); };
    reader.read(section.name, transfer);
    if (i == chosen) bytes = mutated(bytes);
    writer.add(section.name, transfer);
  }
  writer.commit();
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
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
  static const std::string scratch = setting("CAROM_FUZZ_SCRATCH");
  const std::string fault = carom::test::fault_in_reading(reader, {reinterpret_cast<const char*>(data), size}, scratch);
  if (fault.empty()) return 0;
  std::cerr << "FAULT: " << fault << '\n';
  std::abort();
}
// NOLINTEND(readability-identifier-naming,concurrency-mt-unsafe)
