find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
  message(FATAL_ERROR "nanobind is missing. Run: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
# nanobind takes the stable ABI from Python 3.12 on, where the build asks for it.
nanobind_add_module(carom_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
carom_set_flags(carom_python)
carom_join_sources(carom_python)
# It looks into the library for what only a binding needs: Ctrl-C, whole files, a large gas's radii, and outlines to draw.
target_include_directories(carom_python PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(carom_python PRIVATE carom::carom carom_fmt Threads::Threads)
set_target_properties(carom_python PROPERTIES OUTPUT_NAME _core)

if(SKBUILD)
  install(TARGETS carom_python LIBRARY DESTINATION carom COMPONENT python)
  install(TARGETS carom_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  include(${PROJECT_SOURCE_DIR}/cmake/Licences.cmake)
  carom_install_licences(python ${SKBUILD_METADATA_DIR}/licenses Boost CGAL CLI11 Eigen fast_float fmt RapidJSON xxHash GMP)
else()
  # So that PYTHONPATH=build/python/package finds the whole package.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/package/carom)
  set_target_properties(carom_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/carom carom/*.py)
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/carom/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
