#include "adapters/transports/sftp.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/transports/faults.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

enum class Type : std::uint8_t { init = 1, version = 2, open = 3, close = 4, write = 6, status = 101, handle = 102 };

constexpr std::uint32_t protocol_version = 3;
constexpr std::uint32_t write_create_truncate = 0x02 | 0x08 | 0x10;
constexpr std::uint32_t no_attributes = 0;
/// The most that every server must take in one message.
constexpr std::size_t piece_size = 32768;
constexpr std::size_t pieces_in_flight = 32;
constexpr std::size_t longest_reply = 65536;
/// How much lost time a paced copy may make up for in a burst.
constexpr std::chrono::milliseconds longest_catch_up{50};

std::string encode_number(std::uint64_t number, std::size_t width = 4) {
  std::string bytes(width, '\0');
  for (std::size_t index = width; index-- > 0; number >>= 8) bytes[index] = static_cast<char>(number & 0xff);
  return bytes;
}

std::string encode_text(std::string_view text) {
  return encode_number(text.size()).append(text);
}

std::uint32_t decode_number(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const char byte : bytes.substr(0, 4)) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

/// Empty if the bytes end too soon.
std::string_view decode_text(std::string_view bytes) {
  return bytes.size() < 4 ? std::string_view{} : bytes.substr(4, decode_number(bytes));
}

class Put {
 public:
  Put(SshChannel& channel, std::string path, const CopyTimes& times)
      : channel_(channel), path_(std::move(path)), times_(times) {}

  Task<std::optional<Fault>> copy(SourceFile& file) {
    send(Type::init, protocol_version, "");
    const Reply greeting = co_await receive(Type::version);
    if (!greeting) co_return greeting.error();

    request(Type::open, encode_text(path_) + encode_number(write_create_truncate) + encode_number(no_attributes));
    const Reply opened = co_await receive(Type::handle);
    if (!opened) co_return opened.error();
    const std::string handle = encode_text(decode_text(*opened));

    for (std::size_t in_flight = 0; in_flight > 0 || !file.at_end(); --in_flight) {
      if (in_flight == 0 && times_.pace) co_await channel_.pause_until(next_piece_);
      for (; in_flight == 0 || (in_flight < pieces_in_flight && !file.at_end() && is_ready_for_piece()); ++in_flight) {
        request_write(handle, file);
        if (file.fault()) co_return file.fault();
      }
      const Reply written = co_await receive(Type::status);
      if (!written) co_return written.error();
    }

    request(Type::close, handle);
    const Reply closed = co_await receive(Type::status);
    if (!closed) co_return closed.error();
    co_return std::nullopt;
  }

 private:
  /// What follows a message's type and first number.
  using Reply = Result<std::string, Fault>;

  void send(Type type, std::uint32_t first, std::string_view rest) {
    channel_.queue_input(encode_number(5 + rest.size()) + static_cast<char>(type) + encode_number(first));
    channel_.queue_input(rest);
  }

  /// Every write must succeed, so it does not matter which of them a reply is for.
  void request(Type type, std::string_view fields) { send(type, ++last_id_, fields); }

  /// Pieces wait in the file rather than in our memory, where libssh would keep their room for the session's life.
  bool is_ready_for_piece() { return RealClock::now() >= next_piece_ && channel_.flush_input(); }

  void request_write(const std::string& handle, SourceFile& file) {
    const std::uint64_t offset = file.position();
    std::string piece(piece_size, '\0');
    piece.resize(file.read(piece));
    request(Type::write, handle + encode_number(offset, 8) + encode_text(piece));
    if (times_.pace)
      next_piece_ = std::max(next_piece_, RealClock::now() - longest_catch_up) + times_.pace->time_for(piece.size());
  }

  Task<Reply> receive(Type expected) {
    const Deadline limit = std::min(times_.deadline, RealClock::now() + times_.stall_limit);
    const std::string_view if_late = limit < times_.deadline ? upload_stalled : timed_out;
    const Reply length = co_await channel_.take_output(4, limit, if_late);
    if (!length) co_return length.error();
    const std::size_t size = decode_number(*length);
    if (size < 5 || size > longest_reply) co_return not_sftp();
    const Reply message = co_await channel_.take_output(size, limit, if_late);
    if (!message) co_return message.error();
    co_return interpret(*message, expected);
  }

  [[nodiscard]] Reply interpret(std::string_view message, Type expected) const {
    const auto type = static_cast<Type>(message.front());
    const std::string_view rest = message.substr(5);
    if (type == Type::status) {
      if (rest.size() < 4) return not_sftp();
      if (const std::uint32_t code = decode_number(rest); code != 0) {
        return Fault{Fault::Kind::refused,
                     printable(fmt::format("{} refused to write {}: {} (SFTP status {})", to_string(channel_.address()),
                                           path_, lower_case(decode_text(rest.substr(4))), code))};
      }
    }
    if (type != expected) return not_sftp();
    return std::string{rest};
  }

  [[nodiscard]] Fault not_sftp() const {
    return no_answer(channel_.address(), "what it sent is not SFTP; does the login's shell print something?");
  }

  SshChannel& channel_;
  std::string path_;
  CopyTimes times_;
  Deadline next_piece_;
  std::uint32_t last_id_ = 0;
};

}  // namespace

Task<std::optional<Fault>> put_by_sftp(SshChannel& channel, SourceFile& file, std::string remote_path,
                                       CopyTimes times) {
  const std::optional<Fault> refusal = co_await channel.start_subsystem("sftp", times.deadline);
  if (refusal) co_return refusal;
  Put put{channel, std::move(remote_path), times};
  co_return co_await put.copy(file);
}

}  // namespace podwave::io
