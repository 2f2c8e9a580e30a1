# The flags of every target of the project.
function(carom_set_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Fusing a multiply and an add changes the last bit, and results must be the same everywhere.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic)
  # GCC 12 sees overlapping copies in ordinary string concatenation (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${CAROM_WARNINGS_AS_ERRORS})
endfunction()
