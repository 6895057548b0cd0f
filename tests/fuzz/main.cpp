// The target of libFuzzer. The variable UNPLAIT_READER chooses the parser.
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "fuzz/readers.hpp"

namespace {

thread_local bool is_reading = false;

}  // namespace

extern "C" {

std::FILE* __real_fopen(const char* path, const char* mode);

/// A made-up import or include can name any file, so only the two among the seeds exist.
/// No reader writes, but libFuzzer does so in the middle of reading, to save an input that fails.
std::FILE* __wrap_fopen(const char* path, const char* mode) {
  const std::string_view name = path;
  if (!is_reading || *mode == 'w' || name == "part.cif" || name == "part.pml")
    return __real_fopen(path, mode);
  errno = ENOENT;
  return nullptr;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const reader = std::getenv("UNPLAIT_READER");
  is_reading = true;
  unplait::fuzz::accepts(reader != nullptr ? reader : "", {data, data + size});
  is_reading = false;
  return 0;
}
}
