// write_manual FOLDER: writes the man page and the shells' completion, for the installation.
#include <cstdio>

#include "cli/command_line.hpp"
#include "cli/manual/manual.hpp"
#include "plans/base/files.hpp"

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::invalid_argument{"usage: write_manual FOLDER"};
    const std::filesystem::path folder = argv[1];
    const auto outline = podwave::cli::outline();
    podwave::write_file(folder / "podwave.1", podwave::cli::man_page(outline));
    podwave::write_file(folder / "podwave.bash", podwave::cli::bash_completion(outline));
    podwave::write_file(folder / "_podwave", podwave::cli::zsh_completion(outline));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 1;
  }
}
