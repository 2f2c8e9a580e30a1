# Each program is also a test: its output must hold the given text.
function(carom_example name expected)
  add_executable(example_${name} ${name}.cpp)
  carom_set_flags(example_${name})
  target_link_libraries(example_${name} PRIVATE carom::carom)
  add_test(NAME Example.${name} COMMAND example_${name})
  set_tests_properties(Example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

carom_example(from_bodies "^0\n0\n1\n$")
carom_example(from_matrices "^-0.333333 0.666667 0.666667\n$")
carom_example(from_scene "^314 collisions\n$")
