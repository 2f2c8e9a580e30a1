include(${CMAKE_CURRENT_LIST_DIR}/MissingPackages.cmake)

# An active conda environment is searched too. Its own compiler has its own C library, so for that one it comes first.
if(DEFINED ENV{CONDA_PREFIX} AND NOT EMSCRIPTEN)
  string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/" place)
  if(place EQUAL 0)
    list(PREPEND CMAKE_SYSTEM_PREFIX_PATH "$ENV{CONDA_PREFIX}")
  else()
    list(APPEND CMAKE_SYSTEM_PREFIX_PATH "$ENV{CONDA_PREFIX}")
  endif()
endif()

# carom_header_library(NAME HEADER [FOLDER...]) makes the target carom_name for the library that has HEADER.
# Only the header's folder, or a header that has none, and those folders are put on the include path, through links,
# because /usr/include as a whole would hide emscripten's own C library.
function(carom_header_library dependency header)
  string(TOLOWER ${dependency} name)
  find_path(CAROM_${name}_INCLUDE_DIR ${header} PATHS /usr/include /usr/local/include
            PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH)
  if(NOT CAROM_${name}_INCLUDE_DIR)
    carom_note_missing(${dependency})
    return()
  endif()
  string(REGEX REPLACE "/.*" "" linked ${header})
  set(links ${PROJECT_BINARY_DIR}/dependencies/${name})
  file(MAKE_DIRECTORY ${links})
  foreach(entry ${linked} ${ARGN})
    file(CREATE_LINK ${CAROM_${name}_INCLUDE_DIR}/${entry} ${links}/${entry} SYMBOLIC)
  endforeach()
  add_library(carom_${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(carom_${name} INTERFACE ${links})
endfunction()

# Debian's python3-ase serves only the system's Python, which may not be first on the path.
function(carom_has_ase result python)
  execute_process(COMMAND ${python} -c "import ase" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

carom_header_library(Eigen Eigen/SparseCore unsupported)
carom_header_library(fast_float fast_float/fast_float.h)
carom_header_library(RapidJSON rapidjson/reader.h)
carom_header_library(xxHash xxhash.h)
if(CAROM_BUILD_CLI)
  carom_header_library(CLI11 CLI/CLI.hpp)
endif()

if(EMSCRIPTEN)
  carom_header_library(fmt fmt/format.h)
  carom_stop_if_any_is_missing()
  target_compile_definitions(carom_fmt INTERFACE FMT_HEADER_ONLY)
  return()
endif()

carom_header_library(CGAL CGAL/IO/OBJ.h)
carom_header_library(Boost boost/version.hpp)

# A parent project may have brought its own fmt.
if(NOT TARGET fmt::fmt)
  find_package(fmt QUIET)
endif()
if(TARGET fmt::fmt)
  add_library(carom_fmt INTERFACE IMPORTED GLOBAL)
  target_link_libraries(carom_fmt INTERFACE fmt::fmt)
else()
  carom_note_missing(fmt)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Gmp.cmake)
if(NOT TARGET carom_gmp)
  message(STATUS "GMP is missing, so exact arithmetic is left out. On Debian: apt-get install libgmp-dev")
endif()

if(CAROM_BUILD_TESTS)
  find_package(GTest QUIET)
  if(NOT GTest_FOUND)
    carom_note_missing(GoogleTest)
  endif()
  if(CAROM_BUILD_CLI)
    find_program(CAROM_PYTHON python3 VALIDATOR carom_has_ase)
    if(NOT CAROM_PYTHON)
      carom_note_missing(ASE)
    endif()
  endif()
endif()

carom_stop_if_any_is_missing()
