"""What configuring does on a machine that lacks the dependencies."""

import os
from pathlib import Path

from programs import CHECKOUT, attempt, run

PREFIX = Path(os.environ.get("CONDA_PREFIX", "/usr"))
HEADERS = [Path(prefix, "include", folder) for prefix in (PREFIX, "/usr", "/usr/local") for folder in ("", "eigen3")]
NO_HEADERS = f"-DCMAKE_IGNORE_PATH={';'.join(map(str, HEADERS))}"
FMT_HEADERS = PREFIX / "include/fmt"
NO_FMT = "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON"
NO_GOOGLETEST = "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON"


def error_lines(build, *options):
    done = attempt("cmake", "-S", CHECKOUT, "-B", build, "-DCAROM_FETCH=OFF", *options)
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
    lines = error_lines(tmp_path, NO_HEADERS, NO_FMT, NO_GOOGLETEST, "-DCAROM_BUILD_TESTS=ON")
    assert any(line.endswith("libboost-dev libfmt-dev libgtest-dev") for line in lines)


#: For each library, the folder of its release that holds the headers, and what stands for them.
LOCAL_COPIES = {
    "Boost": (".", ["boost"]),
    "CGAL": ("include", ["CGAL"]),
    "CLI11": ("include", ["CLI"]),
    "Eigen": (".", ["Eigen", "unsupported"]),
    "fast_float": ("include", ["fast_float"]),
    "fmt": ("include", ["fmt"]),
    "RapidJSON": ("include", ["rapidjson"]),
    "xxHash": (".", ["xxhash.h"]),
}


def test_what_is_missing_is_fetched(tmp_path):
    copies = []
    for library, (folder, entries) in LOCAL_COPIES.items():
        headers = tmp_path / library / folder
        headers.mkdir(parents=True)
        for entry in entries:
            (headers / entry).symlink_to(next(CHECKOUT.glob(f"build/dependencies/*/{entry}"), FMT_HEADERS).resolve())
        copies.append(f"-DFETCHCONTENT_SOURCE_DIR_CAROM_{library.upper()}={tmp_path / library}")
    build = tmp_path / "build"
    offline = "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"
    said = run("cmake", "-S", CHECKOUT, "-B", build, NO_HEADERS, NO_FMT, offline, "-DCAROM_UNITY_BUILD=OFF", *copies)
    assert all(f"{library} is missing, so it is fetched" in said for library in LOCAL_COPIES)
    commands = run("ninja", "-C", build, "-t", "commands", "carom_cli")
    assert all(str(tmp_path / library) in commands for library in LOCAL_COPIES)
    assert "libfmt" not in commands
    users = ["solver/linear/ordering", "io/read/json", "io/read/expression", "storage/checksum"]
    run("ninja", "-C", build, *(f"src/CMakeFiles/carom.dir/{name}.cpp.o" for name in users))
