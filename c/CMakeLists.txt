file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(EMSCRIPTEN)
  add_library(carom_c OBJECT ${sources})
else()
  add_library(carom_c SHARED ${sources})
endif()
add_library(carom::c ALIAS carom_c)
carom_set_library_flags(carom_c)
carom_join_sources(carom_c)
target_include_directories(carom_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(carom_c PRIVATE CAROM_BUILDING_C CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_c PRIVATE carom::carom carom_fmt)
# Its users need no C++.
set_target_properties(carom_c PROPERTIES INTERFACE_COMPILE_FEATURES "" EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 1)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # The standard library's templates would be exported too.
  target_link_options(carom_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
