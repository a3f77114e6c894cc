#include "adapters/transports/https_transfer.hpp"

#include <algorithm>
#include <cctype>
#include <new>
#include <stdexcept>

#include <fmt/core.h>

#include "adapters/transports/faults.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

bool is_host_character(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_' || letter == ':';
}

bool is_target_character(unsigned char letter) {
  return letter > ' ' && letter < 0x7f;
}

long whole_seconds(std::chrono::seconds limit) {
  // To libcurl, zero means no limit.
  return std::max<long>(limit.count(), 1);
}

}  // namespace

template <class Value>
void HttpsTransfer::set(CURLoption option, Value value) {
  if (const CURLcode code = curl_easy_setopt(handle(), option, value); code != CURLE_OK) {
    throw std::runtime_error{fmt::format("libcurl refuses option {}: {}", int{option}, curl_easy_strerror(code))};
  }
}

HttpsTransfer::HttpsTransfer(HttpRequest request, const std::filesystem::path& ca_file, const Limits& limits)
    : request_(std::move(request)), limits_(limits), easy_(curl_easy_init()) {
  if (!easy_) throw std::bad_alloc{};
  set(CURLOPT_URL, fmt::format("https://{}{}", to_string(request_.address), request_.target).c_str());
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_CUSTOMREQUEST, std::string{name_of(request_.method)}.c_str());
  set(CURLOPT_USERAGENT, "podwave");
  if (request_.login) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BASIC);
    set(CURLOPT_USERNAME, request_.login->user.c_str());
    set(CURLOPT_PASSWORD, request_.login->password.reveal().c_str());
  }
  set_connection(ca_file);
  add_header("Accept: application/json");
  add_header("Expect:");
  set_body();
  set(CURLOPT_HTTPHEADER, headers_.get());

  set(CURLOPT_ERRORBUFFER, detail_.data());
  set(CURLOPT_PREREQFUNCTION, &on_connected);
  set(CURLOPT_PREREQDATA, this);
  set(CURLOPT_HEADERFUNCTION, &on_header);
  set(CURLOPT_HEADERDATA, this);
  set(CURLOPT_WRITEFUNCTION, &on_body);
  set(CURLOPT_WRITEDATA, this);
}

void HttpsTransfer::add_header(const char* line) {
  headers_.reset(curl_slist_append(headers_.release(), line));
  if (!headers_) throw std::bad_alloc{};
}

void HttpsTransfer::set_connection(const std::filesystem::path& ca_file) {
  set(CURLOPT_PROTOCOLS_STR, "https");
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_PROXY, "");
  set(CURLOPT_NOSIGNAL, 1L);
  // Otherwise a time-out waits for a name look-up to end, and the loop with it.
  set(CURLOPT_QUICK_EXIT, 1L);
  set(CURLOPT_TIMEOUT, whole_seconds(request_.timeout));
  set(CURLOPT_CONNECTTIMEOUT, whole_seconds(limits_.connecting));
  set(CURLOPT_MAXAGE_CONN, whole_seconds(limits_.idling));
  set(CURLOPT_TCP_KEEPALIVE, 1L);

  if (!ca_file.empty()) set(CURLOPT_CAINFO, ca_file.c_str());
  // With a folder of authorities, libcurl parses the whole bundle again for each connection.
  if (!ca_file.empty() || curl_version_info(CURLVERSION_NOW)->cainfo != nullptr) {
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }

  // libcurl sends a request again if a reused connection dies under it.
  if (request_.method != Method::get) {
    set(CURLOPT_FRESH_CONNECT, 1L);
    set(CURLOPT_FORBID_REUSE, 1L);
  }
}

void HttpsTransfer::set_body() {
  if (!request_.form.empty()) {
    set_form();
  } else if (!request_.json.empty() || request_.method == Method::post || request_.method == Method::patch) {
    add_header(request_.json.empty() ? "Content-Type:" : "Content-Type: application/json");
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.json.size()));
    set(CURLOPT_POSTFIELDS, request_.json.c_str());
  }
}

void HttpsTransfer::set_form() {
  form_.reset(curl_mime_init(handle()));
  for (const FormPart& given : request_.form) {
    curl_mimepart* part = curl_mime_addpart(form_.get());
    if (part == nullptr) throw std::bad_alloc{};
    curl_mime_name(part, given.name.c_str());
    if (!given.content_type.empty()) curl_mime_type(part, printable(given.content_type).c_str());
    if (const auto* text = std::get_if<std::string>(&given.content)) {
      curl_mime_data(part, text->data(), text->size());
      continue;
    }
    const auto& path = std::get<std::filesystem::path>(given.content);
    FilePart& source = files_.emplace_back(*this, path);
    curl_mime_filename(part, path.filename().c_str());
    curl_mime_data_cb(part, static_cast<curl_off_t>(source.file.size()), &on_file_wanted, nullptr, nullptr, &source);
  }
  set(CURLOPT_MIMEPOST, form_.get());
  if (is_uploading()) {
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, whole_seconds(limits_.stalling));
  }
}

std::optional<Fault> HttpsTransfer::objection() const {
  const std::string& host = request_.address.host;
  if (host.empty() || !std::ranges::all_of(host, is_host_character)) {
    return cannot_connect(request_.address, "this is not a host name or an address");
  }
  // Targets come from devices, and one such as "@elsewhere/" would take the login to another host.
  if (!request_.target.starts_with('/') || !std::ranges::all_of(request_.target, is_target_character)) {
    return Fault{Fault::Kind::refused, fmt::format("cannot ask {} for \"{}\": it is not an escaped path",
                                                   to_string(request_.address), printable(request_.target, 200))};
  }
  return file_fault();
}

std::optional<Fault> HttpsTransfer::file_fault() const {
  for (const FilePart& part : files_) {
    if (part.file.fault()) return part.file.fault();
  }
  return std::nullopt;
}

bool HttpsTransfer::is_uploading() const {
  return std::ranges::any_of(files_, [](const FilePart& part) { return !part.file.at_end(); });
}

HttpResult HttpsTransfer::conclude(CURLcode code) {
  if (auto fault = file_fault()) return *std::move(fault);
  if (code == CURLE_OK) {
    long status = 0;
    curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
    response_.status = static_cast<int>(status);
    return std::move(response_);
  }
  const std::string cause = cause_of(code);
  if (may_have_sent_) return no_answer(request_.address, cause);
  if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
    return Fault{Fault::Kind::untrusted, printable(fmt::format("the certificate of {} is not trusted: {}",
                                                               to_string(request_.address), cause))};
  }
  return cannot_connect(request_.address, cause);
}

std::string HttpsTransfer::cause_of(CURLcode code) const {
  if (received_ > limits_.reply_bytes) return describe_excess(limits_.reply_bytes);
  long system_error = 0;
  curl_easy_getinfo(handle(), CURLINFO_OS_ERRNO, &system_error);
  const std::string_view detail = detail_.front() != '\0' ? detail_.data() : curl_easy_strerror(code);
  switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
      return std::string{no_such_host};
    case CURLE_COULDNT_CONNECT:
      return system_error != 0 ? describe_errno(static_cast<int>(system_error)) : std::string{detail};
    case CURLE_OPERATION_TIMEDOUT:
      return std::string{detail.starts_with("Operation too slow") ? upload_stalled : timed_out};
    case CURLE_SSL_CONNECT_ERROR:
      // Only a disagreement about TLS itself has an OpenSSL error code.
      if (detail.find("error:0") == std::string_view::npos) return std::string{closed_in_handshake};
      return fmt::format("the TLS handshake failed: {}", detail);
    case CURLE_SSL_CACERT_BADFILE:
      return fmt::format("the file of certificate authorities cannot be used ({})", detail);
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
      return fmt::format("{} ({})", connection_closed, detail);
    default:
      return std::string{detail};
  }
}

bool HttpsTransfer::admit(std::size_t bytes) {
  received_ += bytes;
  return received_ <= limits_.reply_bytes;
}

int HttpsTransfer::on_connected(void* self, char*, char*, int, int) {
  static_cast<HttpsTransfer*>(self)->may_have_sent_ = true;
  return CURL_PREREQFUNC_OK;
}

std::size_t HttpsTransfer::on_header(char* data, std::size_t, std::size_t size, void* self) {
  auto& transfer = *static_cast<HttpsTransfer*>(self);
  if (!transfer.admit(size)) return 0;
  const std::string_view line{data, size};
  if (line.starts_with("HTTP/")) {
    // What came before belonged to an interim reply.
    transfer.response_.headers.clear();
  } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    transfer.response_.headers.emplace_back(lower_case(trim(line.substr(0, colon))), trim(line.substr(colon + 1)));
  }
  return size;
}

std::size_t HttpsTransfer::on_body(char* data, std::size_t, std::size_t size, void* self) {
  auto& transfer = *static_cast<HttpsTransfer*>(self);
  if (!transfer.admit(size)) return 0;
  transfer.response_.body.append(data, size);
  return size;
}

std::size_t HttpsTransfer::on_file_wanted(char* buffer, std::size_t, std::size_t size, void* part) {
  auto& [transfer, file] = *static_cast<FilePart*>(part);
  const std::size_t count = file.read({buffer, size});
  // A device may be silent for long while it checks what it has received. That is no stall.
  if (!transfer.is_uploading()) curl_easy_setopt(transfer.handle(), CURLOPT_LOW_SPEED_TIME, 0L);
  return file.fault() ? CURL_READFUNC_ABORT : count;
}

}  // namespace podwave::io
