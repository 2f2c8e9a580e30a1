# All that `make run` and `make test` need, without root:
#   conda env create -f environment.yml && conda activate carom
name: carom
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - make
  - pkg-config
  - eigen
  - fast_float
  - fmt
  - rapidjson
  - xxhash
  - cgal-cpp
  - libboost-headers
  - cli11
  - gmp
  # For the tests.
  - gtest
  - python
  - pip
  - ase
  - git
  - ccache
  # For the npm package, the lab and the site.
  - emscripten
  - nodejs
  - doxygen
  - firefox
