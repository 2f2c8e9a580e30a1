# Each program is also a test: its output must hold the given text. Further arguments are passed to it.
function(carom_example name expected)
  add_executable(example_${name} ${name}.cpp)
  carom_set_flags(example_${name})
  target_link_libraries(example_${name} PRIVATE carom::carom)
  add_test(NAME Example.${name} COMMAND example_${name} ${ARGN})
  set_tests_properties(Example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

carom_example(from_bodies "^0\n0\n1\n$")
carom_example(from_matrices "^-0.333333 0.666667 0.666667\n$")
carom_example(from_scene "^314 collisions\n$")
carom_example(drive_a_world "^speed 7 hits the crate at time 1.37082\n$")
carom_example(pinball "^[0-9]+ balls, [1-9][0-9]+ flips, [1-9][0-9]+ kicks")
carom_example(own_law "slowest-first law.*left +2 +0 +-1 +0\nmiddle +0 +0 +0 +0\n")
carom_example(commutator "</svg>\n$")
# Short runs come all the way back, and a long one is lost at about the predicted time.
carom_example(reversal "retrace for 11[.].*\n +3 +.e-(0[89]|1.) +all\n +6 [^\n]*all\n.*\n +50 +[^ ]+ +([89]|1[0-2])[.].\n$" reversal.svg)

# The manual's scorecard must be what the program prints today.
set(manual ${PROJECT_SOURCE_DIR}/docs/laws.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} scorecard)
string(REGEX MATCH "\\| Example \\| Wanted [^\n]*\n(\\|[^\n]*\n)+" scorecard "${scorecard}")
string(REPLACE "|" "[|]" scorecard "${scorecard}")
carom_example(scorecard "^${scorecard}$")
