# Prints a digest of many results. It must be the same natively, without SIMD and in WebAssembly.
add_executable(carom_fingerprint fingerprint.cpp)
carom_set_flags(carom_fingerprint)
target_link_libraries(carom_fingerprint PRIVATE carom::carom)
if(EMSCRIPTEN)
  target_link_options(carom_fingerprint PRIVATE -sALLOW_MEMORY_GROWTH -sSINGLE_FILE)
  return()
endif()

find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
if(NOT CAROM_BUILD_CLI)
  list(FILTER sources EXCLUDE REGEX "command_line_test")
endif()
add_executable(carom_tests ${sources})
carom_set_flags(carom_tests)
# Tests spend their time in the library, and compile much sooner this way.
target_compile_options(carom_tests PRIVATE -O1)
target_include_directories(carom_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(carom_tests PRIVATE carom::carom carom_fmt GTest::gtest_main $<TARGET_NAME_IF_EXISTS:carom_commands>)
gtest_discover_tests(carom_tests DISCOVERY_MODE PRE_TEST)
