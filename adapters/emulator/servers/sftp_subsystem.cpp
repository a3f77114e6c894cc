#include <filesystem>

#include <arpa/inet.h>
#include <libssh/sftp.h>

#include "adapters/emulator/servers/channel.hpp"
#include "adapters/emulator/servers/intake.hpp"

namespace podwave::emulator {
namespace {

constexpr std::size_t longest_packet = std::size_t{1} << 20;
/// One file is open at a time.
constexpr std::string_view the_handle = "file";

/// A packet that ends too soon reads as zeros and empty strings, and is then not `is_whole`.
class Fields {
 public:
  explicit Fields(std::string_view packet) : rest_(packet) {}

  std::uint64_t integer(std::size_t width = 4) {
    std::uint64_t value = 0;
    for (const unsigned char byte : take(width)) value = value * 256 + byte;
    return value;
  }
  std::string_view string() { return take(integer()); }
  [[nodiscard]] bool is_whole() const { return is_whole_; }

 private:
  std::string_view take(std::size_t count) {
    is_whole_ = is_whole_ && count <= rest_.size();
    if (!is_whole_) return {};
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest_;
  bool is_whole_ = true;
};

std::string integer_field(std::uint64_t value) {
  const std::uint32_t big_endian = htonl(static_cast<std::uint32_t>(value));
  return {reinterpret_cast<const char*>(&big_endian), sizeof big_endian};
}

std::string string_field(std::string_view value) {
  return integer_field(value.size()) + std::string{value};
}

class SftpSubsystem {
 public:
  SftpSubsystem(io::Runtime& runtime, Endpoints& endpoints, Channel& channel)
      : runtime_(runtime), endpoints_(endpoints), channel_(channel) {}

  /// Returns the subsystem's exit status.
  io::Task<int> run() {
    while (channel_.connection != nullptr && !channel_.drops_connection) {
      Fields framing{channel_.input};
      const std::string_view whole = framing.string();
      if (!framing.is_whole()) {
        if (Fields{channel_.input}.integer() > longest_packet) co_return 1;
        if (channel_.input_ended) co_return 0;
        co_await channel_.input_changed.wait();
        continue;
      }
      const std::string packet{whole};
      channel_.input.erase(0, 4 + packet.size());
      co_await answer(packet);
    }
    co_return 1;
  }

 private:
  struct OpenFile {
    std::string path;
    UploadBuilder content;
    std::unique_ptr<Intake> intake;
  };

  io::Task<> answer(std::string_view packet) {
    Fields fields{packet};
    const std::uint64_t type = fields.integer(1);
    request_id_ = fields.integer();
    if (type == SSH_FXP_INIT) co_return send(SSH_FXP_VERSION, integer_field(3));
    const std::string_view subject = fields.string();
    if (!fields.is_whole()) co_return send_status(SSH_FX_BAD_MESSAGE, "Bad message");
    if (type == SSH_FXP_REALPATH) co_return send_name(absolute(subject));
    if (type == SSH_FXP_STAT || type == SSH_FXP_LSTAT) co_return send_status(SSH_FX_NO_SUCH_FILE, "No such file");
    if (type == SSH_FXP_OPEN) co_return open(absolute(subject), fields.integer());
    if (type != SSH_FXP_WRITE && type != SSH_FXP_CLOSE && type != SSH_FXP_FSETSTAT) {
      co_return send_status(SSH_FX_OP_UNSUPPORTED, "An emulated host only takes files in");
    }
    if (!file_ || subject != the_handle) co_return send_status(SSH_FX_FAILURE, "No such handle");
    if (type == SSH_FXP_WRITE) co_return co_await write(fields);
    if (type == SSH_FXP_CLOSE) close();
    send_status(SSH_FX_OK, "Success");
  }

  [[nodiscard]] std::string absolute(std::string_view path) const {
    const std::filesystem::path home = channel_.user == "root" ? "/root" : "/home/" + channel_.user;
    return (home / path).lexically_normal().string();
  }

  void open(std::string path, std::uint64_t flags) {
    if ((flags & SSH_FXF_WRITE) == 0) return send_status(SSH_FX_OP_UNSUPPORTED, "Files cannot be read back");
    if (file_) return send_status(SSH_FX_FAILURE, "Another file is open");
    if (!endpoints_.may_write(channel_.host, channel_.user, path)) {
      return send_status(SSH_FX_PERMISSION_DENIED, "Permission denied");
    }
    file_ = OpenFile{std::move(path), {}, std::make_unique<Intake>(runtime_, endpoints_, channel_.host, Service::ssh)};
    send(SSH_FXP_HANDLE, integer_field(request_id_) + string_field(the_handle));
  }

  io::Task<> write(Fields& fields) {
    const std::uint64_t offset = fields.integer(8);
    const std::string_view bytes = fields.string();
    if (!fields.is_whole() || offset != file_->content.size()) {
      file_.reset();
      co_return send_status(SSH_FX_FAILURE, "Files must be written in order");
    }
    file_->content.add(bytes);
    // Clients keep only so many writes unanswered, so a late answer sets their pace.
    const bool is_up = co_await file_->intake->take(bytes.size());
    channel_.drops_connection = !is_up;
    send_status(SSH_FX_OK, "Success");
  }

  void close() {
    file_->intake.reset();
    endpoints_.store(channel_.host, file_->path, file_->content.finish());
    file_.reset();
  }

  void send(char type, const std::string& fields) {
    channel_.out += string_field(type + fields);
    channel_.flush();
  }

  void send_status(std::uint32_t code, std::string_view message) {
    send(SSH_FXP_STATUS, integer_field(request_id_) + integer_field(code) + string_field(message) + string_field("en"));
  }

  /// One entry: its name, its long name and no attributes.
  void send_name(const std::string& path) {
    send(SSH_FXP_NAME,
         integer_field(request_id_) + integer_field(1) + string_field(path) + string_field(path) + integer_field(0));
  }

  io::Runtime& runtime_;
  Endpoints& endpoints_;
  Channel& channel_;
  std::uint64_t request_id_ = 0;
  std::optional<OpenFile> file_;
};

}  // namespace

io::Task<> serve_sftp(io::Runtime& runtime, Endpoints& endpoints, std::shared_ptr<Channel> channel) {
  SftpSubsystem subsystem{runtime, endpoints, *channel};
  const int status = co_await subsystem.run();
  channel->exit_status = status;
  channel->flush();
}

}  // namespace podwave::emulator
