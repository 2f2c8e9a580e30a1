# carom_header_library(NAME FOLDER HEADER PACKAGE) makes the target carom_NAME for the library whose
# headers are in FOLDER. Only that folder is put on the include path, through a link, because
# /usr/include as a whole would hide emscripten's own C library.
function(carom_header_library name folder header package)
  find_path(CAROM_${name}_INCLUDE_DIR ${folder}/${header} PATHS /usr/include /usr/local/include
            PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH)
  if(NOT CAROM_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${folder}/${header} is missing. On Debian: apt-get install ${package}")
  endif()
  set(links ${PROJECT_BINARY_DIR}/dependencies/${name})
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${CAROM_${name}_INCLUDE_DIR}/${folder} ${links}/${folder} SYMBOLIC)
  add_library(carom_${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(carom_${name} INTERFACE ${links})
endfunction()

carom_header_library(eigen Eigen SparseCore libeigen3-dev)
carom_header_library(fast_float fast_float fast_float.h libfast-float-dev)
carom_header_library(fmt fmt core.h libfmt-dev)
carom_header_library(rapidjson rapidjson reader.h rapidjson-dev)

if(EMSCRIPTEN)
  target_compile_definitions(carom_fmt INTERFACE FMT_HEADER_ONLY)
else()
  find_package(fmt REQUIRED)
  target_link_libraries(carom_fmt INTERFACE fmt::fmt)

  find_path(CAROM_GMP_INCLUDE_DIR gmpxx.h)
  find_library(CAROM_GMP_LIBRARY gmp)
  find_library(CAROM_GMPXX_LIBRARY gmpxx)
  if(CAROM_GMP_INCLUDE_DIR AND CAROM_GMP_LIBRARY AND CAROM_GMPXX_LIBRARY)
    add_library(carom_gmp INTERFACE IMPORTED GLOBAL)
    target_include_directories(carom_gmp INTERFACE ${CAROM_GMP_INCLUDE_DIR})
    target_link_libraries(carom_gmp INTERFACE ${CAROM_GMPXX_LIBRARY} ${CAROM_GMP_LIBRARY})
  else()
    message(STATUS "GMP is missing, so exact arithmetic is left out. On Debian: apt-get install libgmp-dev")
  endif()
endif()
