"""What configuring says on a machine that lacks the dependencies."""

from programs import CHECKOUT, attempt

NO_HEADERS = "-DCMAKE_IGNORE_PATH=/usr/include;/usr/include/eigen3;/usr/local/include;/usr/local/include/eigen3"
NO_FMT = "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON"
NO_GOOGLETEST = "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON"


def error_lines(build, *options):
    done = attempt("cmake", "-S", CHECKOUT, "-B", build, *options)
    assert done.returncode != 0
    assert done.stderr.count("CMake Error") == 1
    return [" ".join(line.split()) for line in done.stderr.splitlines()]


def test_one_error_names_them_all(tmp_path):
    lines = error_lines(tmp_path, NO_HEADERS, NO_FMT)
    assert "Eigen, fast_float, RapidJSON, xxHash, CLI11, CGAL, Boost, fmt" in lines
    for command in [
        "Debian, Ubuntu: apt-get install libeigen3-dev libfast-float-dev rapidjson-dev libxxhash-dev libcli11-dev"
        " libcgal-dev libboost-dev libfmt-dev",
        "Fedora: dnf install eigen3-devel fast_float-devel rapidjson-devel xxhash-devel cli11-devel"
        " CGAL-devel boost-devel fmt-devel",
        "Homebrew: brew install eigen fast_float rapidjson xxhash cli11 cgal boost fmt",
        "conda-forge: conda install -c conda-forge eigen fast_float rapidjson xxhash cli11"
        " cgal-cpp libboost-headers fmt",
    ]:
        assert command in lines


def test_the_library_alone_does_not_ask_for_cli11(tmp_path):
    assert "Eigen, fast_float, RapidJSON, xxHash, CGAL, Boost" in error_lines(
        tmp_path, NO_HEADERS, "-DCAROM_BUILD_CLI=OFF"
    )


def test_the_tests_needs_are_named_with_the_rest(tmp_path):
    lines = error_lines(tmp_path, NO_FMT, NO_GOOGLETEST, "-DCAROM_BUILD_TESTS=ON")
    assert "Debian, Ubuntu: apt-get install libfmt-dev libgtest-dev" in lines
