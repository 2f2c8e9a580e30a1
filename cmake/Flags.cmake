option(CAROM_STANDARD_CXX "Use none of the extensions of GCC and Clang, as with any other compiler" OFF)

# The flags of every target of the project.
function(carom_set_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Fusing a multiply and an add changes the last bit, and results must be the same everywhere.
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /permissive- /Zc:__cplusplus)
    # It would warn of each pragma and attribute that is a hint for GCC, and of standard functions such as getenv.
    target_compile_options(${target} PRIVATE /wd4068 /wd5030)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic)
  endif()
  if(CAROM_STANDARD_CXX)
    target_compile_definitions(${target} PRIVATE CAROM_STANDARD_CXX)
  endif()
  # GCC 12 sees overlapping copies in ordinary string concatenation (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # It cannot align the stack for AVX (its bug 54412). Joined files have more sections than an object may.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move,-mbig-obj)
    # It would count on the registers that its own copy of an inline function spares, though the linker may take another.
    target_compile_options(${target} PRIVATE -fno-ipa-ra)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${CAROM_WARNINGS_AS_ERRORS})
endfunction()

# A static library may end up in a shared one, such as a Python extension. Hidden symbols cannot be
# replaced at load time, so the compiler inlines and calls them as it would in a program.
function(carom_set_library_flags target)
  carom_set_flags(${target})
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(NOT EMSCRIPTEN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

# For code that spends its time in a library, and compiles much sooner this way.
function(carom_optimise_lightly target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1> $<$<CONFIG:Sanitize>:-Og>)
  endif()
endfunction()
