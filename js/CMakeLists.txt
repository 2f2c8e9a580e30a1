# carom.h as WebAssembly, with its loader.
add_executable(carom_js)
target_link_libraries(carom_js PRIVATE carom_c carom::carom)
# The package finds the binary and owns the memory, so the loader knows nothing of Node or of bundlers. Emscripten's own
# ES modules differ from release to release, so one line makes this one.
file(CONFIGURE OUTPUT export.js CONTENT "export default loadCore;\n")
target_link_options(carom_js PRIVATE
  --no-entry -sMODULARIZE -sEXPORT_NAME=loadCore --extern-post-js=${CMAKE_CURRENT_BINARY_DIR}/export.js
  -sENVIRONMENT=web -sWASM_BIGINT -sEXPORTED_FUNCTIONS=_malloc -sEXPORTED_RUNTIME_METHODS=FS
  -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sABORTING_MALLOC=0 -sTOTAL_STACK=5242880)
set_target_properties(carom_js PROPERTIES LINKER_LANGUAGE CXX OUTPUT_NAME carom)

include(${PROJECT_SOURCE_DIR}/cmake/Licences.cmake)
carom_install_licences(npm licenses Eigen fast_float fmt RapidJSON xxHash)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICES.md DESTINATION licenses COMPONENT npm)
file(GLOB runtime ${EMSCRIPTEN_ROOT_PATH}/LICENSE ${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT)
install(FILES ${runtime} DESTINATION licenses/Emscripten COMPONENT npm)
