#include "adapters/emulator/servers/http_text.hpp"

#include <algorithm>

#include <boost/crc.hpp>
#include <fmt/core.h>
#include <openssl/evp.h>

#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr std::uint64_t longest_plain_body = std::uint64_t{4} << 20;

std::optional<io::Login> parse_basic_login(std::string_view value) {
  constexpr std::string_view scheme = "basic ";
  if (!equal_ignoring_case(value.substr(0, scheme.size()), scheme)) return std::nullopt;
  const std::string_view encoded = trim(value.substr(scheme.size()));
  std::string decoded(encoded.size(), '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(decoded.data()),
                      reinterpret_cast<const unsigned char*>(encoded.data()), static_cast<int>(encoded.size())) < 0) {
    return std::nullopt;
  }
  // Padding is decoded as zeros.
  decoded.erase(decoded.find_last_not_of('\0') + 1);
  const std::size_t colon = decoded.find(':');
  if (colon == std::string::npos) return std::nullopt;
  return io::Login{.user = decoded.substr(0, colon), .password = Secret{decoded.substr(colon + 1)}};
}

bool is_file_type(std::string_view type) {
  return !type.empty() && !type.starts_with("text/") && !type.starts_with("application/x-www-form-urlencoded") &&
         type.find("json") == std::string_view::npos;
}

std::string little_endian(std::size_t number, int bytes) {
  std::string text;
  for (int byte = 0; byte < bytes; ++byte) text += static_cast<char>(number >> (8 * byte));
  return text;
}

/// RFC 1952, in blocks that are stored as they are.
std::string gzipped(std::string_view text) {
  constexpr std::size_t block_size = 0xffff;
  std::string packed{"\x1f\x8b\x08\0\0\0\0\0\0\xff", 10};
  for (std::size_t at = 0; at <= text.size(); at += block_size) {
    const std::string_view block = text.substr(at, block_size);
    packed += static_cast<char>(block.size() < block_size);
    packed.append(little_endian(block.size(), 2)).append(little_endian(~block.size(), 2)).append(block);
  }
  boost::crc_32_type checksum;
  checksum.process_bytes(text.data(), text.size());
  return packed + little_endian(checksum.checksum(), 4) + little_endian(text.size(), 4);
}

std::string chunked(std::string_view text) {
  constexpr std::size_t chunk_size = 200;
  std::string chunks;
  for (std::size_t at = 0; at < text.size(); at += chunk_size) {
    const std::string_view chunk = text.substr(at, chunk_size);
    chunks += fmt::format("{:x}\r\n{}\r\n", chunk.size(), chunk);
  }
  return chunks;
}

bool is_cut_short(const io::HttpResponse& response) {
  return !header_value(response.headers, "content-length").empty();
}

std::optional<Rejection> read_framing(RequestHead& head) {
  const io::Headers& headers = head.request.headers;
  const std::string_view type = header_value(headers, "content-type");
  const std::string_view length = header_value(headers, "content-length");
  const bool is_form = lower_case(type).starts_with("multipart/form-data");
  if (!header_value(headers, "transfer-encoding").empty() || (is_form && length.empty())) {
    return Rejection{411, "a body needs a Content-Length"};
  }
  if (!length.empty()) {
    const auto number = to_number<std::uint64_t>(length);
    if (!number) return Rejection{400, "Content-Length is not a number"};
    head.content_length = *number;
  }
  if (is_form) {
    head.boundary = header_parameter(type, "boundary");
    if (head.boundary->empty()) return Rejection{400, "the form has no boundary"};
  } else if (head.content_length > 0 && is_file_type(lower_case(type))) {
    head.is_file = true;
  } else if (head.content_length > longest_plain_body) {
    return Rejection{413, "only a multipart form or a file may be this large"};
  }
  return std::nullopt;
}

/// Takes a word or a quoted string off the front.
std::string take_parameter_value(std::string_view& text) {
  if (!text.starts_with('"')) return std::string{trim(text.substr(0, text.find(';')))};
  std::string value;
  for (text.remove_prefix(1); !text.empty() && text.front() != '"'; text.remove_prefix(1)) {
    if (text.starts_with("\\\"")) text.remove_prefix(1);
    value += text.front();
  }
  return value;
}

}  // namespace

std::optional<io::Headers> parse_headers(std::string_view text) {
  io::Headers headers;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).empty()) continue;
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    headers.emplace_back(lower_case(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
  return headers;
}

Result<RequestHead, Rejection> parse_request_head(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find("\r\n"));
  const auto fields = split(first_line, ' ');
  auto headers = parse_headers(text.substr(first_line.size()));
  if (fields.size() != 3 || !fields[1].starts_with('/') || !fields[2].starts_with("HTTP/1.") || !headers) {
    return Rejection{400, "this is not an HTTP/1 request"};
  }
  const auto method = parse_enum<io::Method>(fields[0]);
  if (!method) return Rejection{501, "emulated hosts do not know this method"};

  RequestHead head{
      .request = {.method = *method,
                  .target = std::string{fields[1]},
                  .login = parse_basic_login(header_value(*headers, "authorization"))},
      .expects_continue = equal_ignoring_case(header_value(*headers, "expect"), "100-continue"),
      .keeps_alive = fields[2] == "HTTP/1.1" && !equal_ignoring_case(header_value(*headers, "connection"), "close")};
  std::erase_if(*headers, [](const auto& header) { return header.first == "authorization"; });
  head.request.headers = *std::move(headers);
  if (auto rejection = read_framing(head)) return *std::move(rejection);
  return head;
}

std::string_view header_value(const io::Headers& headers, std::string_view name) {
  const auto found = std::ranges::find(headers, name, &io::Headers::value_type::first);
  return found == headers.end() ? std::string_view{} : found->second;
}

std::string header_parameter(std::string_view value, std::string_view name) {
  for (std::size_t semicolon = value.find(';'); semicolon != std::string_view::npos; semicolon = value.find(';')) {
    const std::size_t equals = value.find('=', semicolon);
    if (equals == std::string_view::npos) break;
    const std::string_view key = trim(value.substr(semicolon + 1, equals - semicolon - 1));
    value.remove_prefix(equals + 1);
    std::string parameter = take_parameter_value(value);
    if (equal_ignoring_case(key, name)) return parameter;
  }
  return {};
}

bool ends_connection(const io::HttpResponse& response) {
  return is_cut_short(response) || header_value(response.headers, "connection") == "close";
}

std::string format_response(const io::HttpResponse& response, bool keeps_alive) {
  const bool is_chunked = header_value(response.headers, "transfer-encoding") == "chunked";
  std::string text = fmt::format("HTTP/1.1 {} \r\n", response.status);
  for (const auto& [name, value] : response.headers) {
    if (name == "connection" || (name == "content-length" && is_chunked)) continue;
    text += printable(fmt::format("{}: {}", name, value)) + "\r\n";
  }
  if (!keeps_alive) text += "connection: close\r\n";
  if (response.status == 204) return text + "\r\n";
  const std::string body =
      header_value(response.headers, "content-encoding") == "gzip" ? gzipped(response.body) : response.body;
  if (is_chunked) return text + "\r\n" + chunked(body) + (is_cut_short(response) ? "" : "0\r\n\r\n");
  if (!is_cut_short(response)) text += fmt::format("content-length: {}\r\n", body.size());
  return text + "\r\n" + body;
}

}  // namespace podwave::emulator
