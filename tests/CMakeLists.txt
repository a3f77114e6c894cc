find_package(Catch2 2.13 REQUIRED)
find_package(rapidcheck REQUIRED)
include(Catch)

# Test code is cheap to run and dear to optimise.
add_compile_options(-O0)

podwave_sources(support "${CMAKE_CURRENT_SOURCE_DIR}" support)
add_library(test_main OBJECT support/main.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC podwave_base Catch2::Catch2 rapidcheck)

# Of two copies of a template, the linker keeps the first. So the optimised libraries are also named before the tests' objects.
function(podwave_link_first program)
  foreach(library IN LISTS ARGN)
    if(library MATCHES "^podwave_")
      target_link_options(${program} PRIVATE "$<TARGET_FILE:${library}>")
      get_target_property(used ${library} LINK_LIBRARIES)
      podwave_link_first(${program} ${used})
    endif()
  endforeach()
endfunction()

# The program NAME_tests, from every source file in FOLDERS. Its tests get the LABEL, but for those tagged [long]: sweeps,
# large fleets and real programs. Those start first, so that no core waits for the last of them.
function(podwave_tests name)
  cmake_parse_arguments(ARG "" "LABEL" "FOLDERS;USES" ${ARGN})
  podwave_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}" ${ARG_FOLDERS})
  add_executable(${name}_tests ${sources} $<TARGET_OBJECTS:test_main>)
  target_link_libraries(${name}_tests PRIVATE test_support ${ARG_USES})
  podwave_link_first(${name}_tests ${ARG_USES})
  set(alike TEST_PREFIX "${name}:" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    PROPERTIES TIMEOUT 2400 SKIP_REGULAR_EXPRESSION "SKIPPED:" ENVIRONMENT "PODWAVE=${PROJECT_BINARY_DIR}/podwave")
  if(CMAKE_BUILD_TYPE STREQUAL "Sanitized" AND ARG_LABEL STREQUAL "unit")
    # Under the sanitizers, starting a process takes longer than most of these tests do.
    add_test(NAME "${name}:all unit tests" COMMAND ${name}_tests "~[long]~[.]" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties("${name}:all unit tests" PROPERTIES TIMEOUT 2400 LABELS unit COST 100)
  else()
    catch_discover_tests(${name}_tests TEST_SPEC "~[long]~[.]" ${alike} LABELS ${ARG_LABEL})
  endif()
  catch_discover_tests(${name}_tests TEST_SPEC "[long]" ${alike} LABELS long COST 100)
endfunction()

podwave_sources(operator "${CMAKE_CURRENT_SOURCE_DIR}" cli/support)
add_library(test_operator STATIC ${operator})
target_link_libraries(test_operator PUBLIC test_support podwave_plans)

add_library(test_model STATIC model/model_executor.cpp)
# Not -O2, which CMake would drop as a repeat.
target_compile_options(test_model PRIVATE -O3)
target_link_libraries(test_model PUBLIC podwave_orchestrator)

podwave_tests(plans LABEL unit FOLDERS plans plans/base plans/import plans/loader plans/package
  USES podwave_plans)
podwave_tests(orchestrator LABEL unit FOLDERS plans/planner orchestrator db USES podwave_db test_model)
podwave_tests(transports LABEL unit FOLDERS adapters/io adapters/transports adapters/emulator/servers
  USES podwave_transports podwave_emulator_servers)
podwave_tests(emulator LABEL unit FOLDERS adapters/emulator USES podwave_emulator podwave_emulator_servers)
podwave_tests(adapters LABEL unit FOLDERS adapters
  USES podwave_adapters podwave_db podwave_emulator podwave_emulator_servers podwave_transports)
podwave_tests(services LABEL whole FOLDERS services USES podwave_cli test_model test_operator)
target_sources(services_tests PRIVATE orchestrator/sample_site.cpp)
podwave_tests(cli LABEL whole FOLDERS cli USES podwave_cli test_operator)
podwave_tests(simulation LABEL whole FOLDERS simulation fuzz USES podwave_cli test_operator)
podwave_tests(release LABEL whole FOLDERS release USES podwave_cli test_operator)
add_dependencies(release_tests podwave manual)
add_library(set_clock MODULE cli/set_clock/set_clock.cpp)
target_compile_options(set_clock PRIVATE -fno-sanitize=all)
add_dependencies(cli_tests podwave set_clock)
add_dependencies(simulation_tests podwave)
add_library(freeze MODULE services/freeze/freeze.cpp)
target_compile_options(freeze PRIVATE -fno-sanitize=all)
add_dependencies(services_tests podwave freeze)

# The same tests again, with a real PostgreSQL as their store.
function(podwave_test_on_postgresql name program)
  add_test(NAME "services:${name}" COMMAND ${program}_tests ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties("services:${name}" PROPERTIES TIMEOUT 2400 SKIP_REGULAR_EXPRESSION "SKIPPED:"
    ENVIRONMENT PODWAVE_STORE=postgresql LABELS long COST 100)
endfunction()
file(GLOB store_tests RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/db" db/*_test.cpp)
list(TRANSFORM store_tests REPLACE "(.+)\\.cpp" "[#\\1]~[sqlite]")
list(JOIN store_tests "," store_tests)
podwave_test_on_postgresql("the store's tests pass on PostgreSQL" orchestrator "-#" "${store_tests}")
podwave_test_on_postgresql("the crash sweep passes on PostgreSQL" simulation "a kill on either side*")

podwave_sources(bench "${CMAKE_CURRENT_SOURCE_DIR}" bench)
add_executable(gates_bench ${bench} bench/main.cpp)
target_compile_options(gates_bench PRIVATE -O3)
target_link_libraries(gates_bench PRIVATE podwave_cli test_model)

add_executable(scan_twin bench/scan_twin/main.cpp)
target_link_libraries(scan_twin PRIVATE podwave_cli)

add_executable(midway bench/midway/main.cpp)
target_compile_options(midway PRIVATE -O3)
target_link_libraries(midway PRIVATE podwave_cli test_model)

add_executable(relay bench/relay/main.cpp orchestrator/sample_site.cpp)
target_compile_options(relay PRIVATE -O3)
target_link_libraries(relay PRIVATE podwave_cli test_model)

# Only the preset `fuzz` can link it.
podwave_sources(fuzz "${CMAKE_CURRENT_SOURCE_DIR}" fuzz)
add_executable(fuzzer EXCLUDE_FROM_ALL ${fuzz} fuzz/main.cpp ../cli/app/interruption_file.cpp ../db/encodings.cpp)
target_link_libraries(fuzzer PRIVATE podwave_adapters)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

# What scripts/bench runs.
add_custom_target(benchmarks DEPENDS podwave scan_twin midway relay)
