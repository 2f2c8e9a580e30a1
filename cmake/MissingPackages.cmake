# Collects the dependencies that are missing, so that one error can name them all.

set(carom_install_commands
    "Debian, Ubuntu: apt-get install"
    "Fedora:         dnf install"
    "Homebrew:       brew install"
    "conda-forge:    conda install -c conda-forge")
# One package for each of those commands.
set(carom_packages_Boost      libboost-dev      boost-devel      boost      libboost-headers)
set(carom_packages_CGAL       libcgal-dev       CGAL-devel       cgal       cgal-cpp)
set(carom_packages_CLI11      libcli11-dev      cli11-devel      cli11      cli11)
set(carom_packages_Eigen      libeigen3-dev     eigen3-devel     eigen      eigen)
set(carom_packages_fast_float libfast-float-dev fast_float-devel fast_float fast_float)
set(carom_packages_fmt        libfmt-dev        fmt-devel        fmt        fmt)
set(carom_packages_GoogleTest libgtest-dev      gtest-devel      googletest gtest)
set(carom_packages_RapidJSON  rapidjson-dev     rapidjson-devel  rapidjson  rapidjson)
set(carom_packages_xxHash     libxxhash-dev     xxhash-devel     xxhash     xxhash)
# Homebrew has no ASE.
set(carom_packages_ASE        python3-ase       python3-ase      -          ase)

function(carom_note_missing dependency)
  set_property(GLOBAL APPEND PROPERTY carom_missing ${dependency})
endfunction()

function(carom_stop_if_any_is_missing)
  get_property(missing GLOBAL PROPERTY carom_missing)
  if(NOT missing)
    return()
  endif()
  list(JOIN missing ", " names)
  # CMake does not wrap a line that starts with a space.
  set(text "Carom cannot find:\n  ${names}\nInstall them with one of these, or name their prefix in CMAKE_PREFIX_PATH:")
  foreach(command IN LISTS carom_install_commands)
    set(packages "")
    foreach(dependency IN LISTS missing)
      list(POP_FRONT carom_packages_${dependency} package)
      list(APPEND packages ${package})
    endforeach()
    list(REMOVE_ITEM packages -)
    if(packages)
      list(JOIN packages " " packages)
      string(APPEND text "\n  ${command} ${packages}")
    endif()
  endforeach()
  message(FATAL_ERROR "${text}")
endfunction()
