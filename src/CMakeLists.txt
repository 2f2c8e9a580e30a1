include(${PROJECT_SOURCE_DIR}/cmake/EmbedScenes.cmake)
carom_embed_scenes(${CMAKE_CURRENT_BINARY_DIR}/example_scenes.inc)

function(carom_library_part target)
  carom_set_library_flags(${target})
  carom_join_sources(${target})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
  foreach(dependency eigen fast_float fmt rapidjson xxhash)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:carom_${dependency}>)
  endforeach()
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB exact_sources CONFIGURE_DEPENDS exact/*.cpp)
list(REMOVE_ITEM sources ${exact_sources})
add_library(carom STATIC ${sources})
add_library(carom::carom ALIAS carom)
carom_library_part(carom)
if(TARGET fmt::fmt)
  target_link_libraries(carom PRIVATE $<INSTALL_INTERFACE:fmt::fmt>)
endif()
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(carom PRIVATE Threads::Threads $<BUILD_INTERFACE:carom_cgal> $<BUILD_INTERFACE:carom_boost>)
endif()
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS CAROM_VERSION="${PROJECT_VERSION}")
# The ball engine's inner loops are tuned to what GCC inlines in each file: joined, a gas takes 5% more instructions.
# In the cone solver, GCC would take a joined file for a header and warn of its anonymous types.
set(inner_loops ball_events calendar cells grid_level grid_search neighbour_lists scan_avx2 scan_avx512 scan_neon shells)
list(TRANSFORM inner_loops REPLACE ".+" "dynamics/balls/\\0.cpp" OUTPUT_VARIABLE apart)
list(APPEND apart solver/coulomb/cone_solver.cpp)
set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Only CGAL's readers are used, which need no more than its headers.
set_source_files_properties(io/read/mesh_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS CGAL_DISABLE_GMP)
# Its wide vectors are passed only between functions that are inlined, so their calling convention does not matter.
set_source_files_properties(solver/stepping/sweep_batch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-Wno-psabi>)

if(TARGET carom_gmp)
  add_library(carom_exact OBJECT ${exact_sources})
  carom_library_part(carom_exact)
  carom_optimise_lightly(carom_exact)
  target_link_libraries(carom_exact PRIVATE carom_gmp)
  target_compile_definitions(carom_exact PRIVATE CAROM_HAS_EXACT)

  target_sources(carom PRIVATE $<TARGET_OBJECTS:carom_exact>)
  target_link_libraries(carom PRIVATE carom_gmp)
  target_compile_definitions(carom PUBLIC CAROM_HAS_EXACT)
endif()
