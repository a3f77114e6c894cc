#include "cli/command_line.hpp"

// jemalloc reads this. A large fleet's state is touched all over, and huge pages spare the processor most page walks.
extern "C" {
const char* malloc_conf = "thp:always";
}

int main(int argc, char** argv) {
  return static_cast<int>(podwave::cli::run(argc, argv));
}
