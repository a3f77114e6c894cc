#include "adapters/emulator/servers/ssh_keys.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave::emulator {
namespace {

constexpr const char* host_key_file = "host_ed25519";
constexpr const char* login_key_file = "id_ed25519";

std::string take_text(int result, char* const& text) {
  const io::Owned<char, ssh_string_free_char> owned{text};
  if (result != SSH_OK) throw std::runtime_error{"cannot make an SSH key"};
  return owned.get();
}

/// Returns the public half, as OpenSSH writes it.
std::string write_new_key(const std::filesystem::path& file) {
  ssh_key made = nullptr;
  ssh_pki_generate(SSH_KEYTYPE_ED25519, 0, &made);
  const SshKey key{made};
  char* private_text = nullptr;
  char* public_text = nullptr;
  write_file(file,
             take_text(ssh_pki_export_privkey_base64(made, nullptr, nullptr, nullptr, &private_text), private_text),
             Access::owner_only);
  return fmt::format("ssh-ed25519 {}\n", take_text(ssh_pki_export_pubkey_base64(made, &public_text), public_text));
}

SshKey read_key(const std::filesystem::path& file) {
  ssh_key key = nullptr;
  if (ssh_pki_import_privkey_base64(read_file(file).c_str(), "", nullptr, nullptr, &key) != SSH_OK) {
    throw InputError{fmt::format("{} is not an SSH key; make the lab anew", file.string())};
  }
  return SshKey{key};
}

}  // namespace

void write_ssh_keys(const std::filesystem::path& folder, std::uint16_t port) {
  const std::string hosts = port == 22 ? "127.*" : fmt::format("[127.*]:{}", port);
  write_file(folder / "known_hosts", fmt::format("{} {}", hosts, write_new_key(folder / host_key_file)));
  write_file(folder / fmt::format("{}.pub", login_key_file), write_new_key(folder / login_key_file));
}

SshKey read_host_key(const std::filesystem::path& folder) {
  return read_key(folder / host_key_file);
}

SshKey read_login_key(const std::filesystem::path& folder) {
  return read_key(folder / login_key_file);
}

}  // namespace podwave::emulator
