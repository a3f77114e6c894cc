cmake_minimum_required(VERSION 3.25)
project(podwave VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Rolls firmware and drivers across a GPU fleet")

option(PODWAVE_WERROR "Treat warnings as errors" OFF)
option(PODWAVE_TESTS "Build the tests" ON)
option(PODWAVE_JOINED "Compile the files of a folder as one" ON)
option(PODWAVE_JEMALLOC "Use jemalloc, which saves a sixth of the CPU time. Sanitizers need it off" ON)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

podwave_library(base FOLDERS plans/base USES fmt::fmt OpenSSL::Crypto)
podwave_library(plans FOLDERS plans plans/drift plans/import plans/loader plans/package plans/planner
  USES podwave_base yaml-cpp Boost::json ${CCTZ} PkgConfig::icu)
podwave_embed_profiles(podwave_plans)
podwave_library(orchestrator FOLDERS orchestrator orchestrator/engine orchestrator/gates USES podwave_plans)
podwave_library(db FOLDERS db db/audit db/campus db/postgres db/reports db/sqlite
  USES podwave_orchestrator SQLite::SQLite3 PkgConfig::libpq Boost::json PkgConfig::libzstd)
podwave_library(io FOLDERS adapters/io USES podwave_base Boost::headers Threads::Threads)
podwave_library(transports FOLDERS adapters/transports USES podwave_io CURL::libcurl OpenSSL::SSL PkgConfig::libssh)
podwave_library(adapters
  FOLDERS adapters adapters/access adapters/amd adapters/host adapters/images adapters/loads adapters/mellanox
    adapters/netbox adapters/nvidia adapters/pensando adapters/prometheus adapters/redfish adapters/schedulers
    adapters/schedulers/kubernetes adapters/shelves adapters/site adapters/sonic
  USES podwave_io podwave_orchestrator Boost::json yaml-cpp)
podwave_library(emulator
  FOLDERS adapters/emulator adapters/emulator/amd adapters/emulator/bmc adapters/emulator/devices
    adapters/emulator/devices/linux adapters/emulator/devices/mellanox adapters/emulator/devices/services
    adapters/emulator/devices/shelves adapters/emulator/devices/web
    adapters/emulator/models adapters/emulator/nvidia adapters/emulator/shell
  USES podwave_io Boost::json)
podwave_library(emulator_servers
  FOLDERS adapters/emulator/servers
  USES podwave_io OpenSSL::SSL PkgConfig::libssh)
podwave_library(cli
  FOLDERS cli cli/app cli/campus cli/commands cli/render cli/usage cli/web
  USES podwave_db podwave_adapters podwave_transports podwave_emulator podwave_emulator_servers CLI11::CLI11
    PkgConfig::libarchive)
target_compile_definitions(podwave_cli PUBLIC PODWAVE_VERSION="${PROJECT_VERSION}")

add_executable(podwave cli/main.cpp)
target_link_libraries(podwave PRIVATE podwave_cli)

podwave_sources(manual "${PROJECT_SOURCE_DIR}" cli/manual)
add_executable(write_manual ${manual} cli/manual/main.cpp)
target_link_libraries(write_manual PRIVATE podwave_cli)

include(cmake/install.cmake)

if(PODWAVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
