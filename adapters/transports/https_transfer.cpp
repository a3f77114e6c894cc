#include "adapters/transports/https_transfer.hpp"

#include <algorithm>
#include <cctype>
#include <new>
#include <stdexcept>

#include <fmt/core.h>

#include "adapters/io/echoes.hpp"
#include "adapters/transports/certificate.hpp"
#include "adapters/transports/faults.hpp"
#include "adapters/transports/pace.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

const Route direct_route;
/// In bytes per second.
constexpr long slowest_download = 1000;

bool is_host_character(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_' || letter == ':';
}

bool is_target_character(unsigned char letter) {
  return letter > ' ' && letter < 0x7f;
}

bool is_one_header(const Headers::value_type& header) {
  return !header.first.empty() && std::ranges::all_of(header.first, is_host_character) &&
         printable(header.second, header.second.size()) == header.second;
}

long whole_seconds(std::chrono::seconds limit) {
  // To libcurl, zero means no limit.
  return std::max<long>(limit.count(), 1);
}

/// Without any login that the URL holds.
std::string_view proxy_name(std::string_view url) {
  return url.substr(url.rfind('@') + 1);
}

}  // namespace

template <class Value>
void HttpsTransfer::set(CURLoption option, Value value) {
  if (const CURLcode code = curl_easy_setopt(handle(), option, value); code != CURLE_OK) {
    throw std::runtime_error{fmt::format("libcurl refuses option {}: {}", int{option}, curl_easy_strerror(code))};
  }
}

HttpsTransfer::HttpsTransfer(HttpRequest request, const OwnTrust& trust, const Limits& limits, int speed)
    : request_(std::move(request)),
      route_(request_.route ? *request_.route : direct_route),
      limits_(limits),
      easy_(curl_easy_init()) {
  if (!easy_) throw std::bad_alloc{};
  const char* scheme = route_.plain ? "http" : "https";
  set(CURLOPT_PROTOCOLS_STR, scheme);
  set(CURLOPT_URL, fmt::format("{}://{}{}", scheme, to_string(request_.address), request_.target).c_str());
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_CUSTOMREQUEST, std::string{name_of(request_.method)}.c_str());
  set(CURLOPT_USERAGENT, "podwave");
  if (request_.login) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BASIC);
    set(CURLOPT_USERNAME, request_.login->user.c_str());
    set(CURLOPT_PASSWORD, request_.login->password.reveal().c_str());
  }
  if (!request_.token.empty()) add_header(("Authorization: Bearer " + request_.token.reveal()).c_str());
  if (!request_.session_token.empty()) add_header(("X-Auth-Token: " + request_.session_token.reveal()).c_str());
  for (const auto& [name, value] : request_.headers) add_header(fmt::format("{}: {}", name, value).c_str());
  set_connection();
  set_trust(trust);
  if (std::ranges::count(request_.headers, "accept", &Headers::value_type::first) == 0)
    add_header("Accept: application/json");
  add_header("Expect:");
  // Compression is understood but not asked for, since it changes some BMCs' ETags.
  set(CURLOPT_ACCEPT_ENCODING, "");
  add_header("Accept-Encoding:");
  set_body();
  set_pace(speed);
  set(CURLOPT_HTTPHEADER, headers_.get());

  set(CURLOPT_ERRORBUFFER, detail_.data());
  set(CURLOPT_PREREQFUNCTION, &on_connected);
  set(CURLOPT_PREREQDATA, this);
  set(CURLOPT_HEADERFUNCTION, &on_header);
  set(CURLOPT_HEADERDATA, this);
  set(CURLOPT_WRITEFUNCTION, &on_body);
  set(CURLOPT_WRITEDATA, this);
}

void HttpsTransfer::stream_to(std::function<void(std::string_view)> take) {
  take_ = std::move(take);
  // Some servers call a .tar.gz an encoded .tar.
  set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
  set(CURLOPT_LOW_SPEED_LIMIT, slowest_download);
  set(CURLOPT_LOW_SPEED_TIME, whole_seconds(limits_.stalling));
}

void HttpsTransfer::add_header(const char* line) {
  headers_.reset(curl_slist_append(headers_.release(), line));
  if (!headers_) throw std::bad_alloc{};
}

void HttpsTransfer::set_text(CURLoption option, const std::string& pem) {
  if (pem.empty()) return;
  std::string copy = pem;
  curl_blob blob{copy.data(), copy.size(), CURL_BLOB_COPY};
  set(option, &blob);
}

void HttpsTransfer::set_connection() {
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  // Both are set even if empty, so that the environment has no say.
  set(CURLOPT_PROXY, route_.proxy.c_str());
  set(CURLOPT_NOPROXY, "");
  set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  // Otherwise a time-out waits for a name look-up to end, and the loop with it.
  set(CURLOPT_QUICK_EXIT, 1L);
  set(CURLOPT_TIMEOUT, whole_seconds(request_.timeout));
  set(CURLOPT_CONNECTTIMEOUT, whole_seconds(limits_.connecting));
  set(CURLOPT_MAXAGE_CONN, whole_seconds(limits_.idling));
  set(CURLOPT_TCP_KEEPALIVE, 1L);

  // libcurl sends a request again if a reused connection dies under it.
  if (request_.method != Method::get) {
    set(CURLOPT_FRESH_CONNECT, 1L);
    set(CURLOPT_FORBID_REUSE, 1L);
  }
}

void HttpsTransfer::set_trust(const OwnTrust& trust) {
  constexpr const char* none = nullptr;
  set_text(CURLOPT_SSLCERT_BLOB, route_.client_certificate);
  set_text(CURLOPT_SSLKEY_BLOB, route_.client_key.reveal());
  // With no passphrase at all, OpenSSL would ask for one at the terminal.
  if (!route_.client_key.empty()) set(CURLOPT_KEYPASSWD, "");

  bool trusts_system = false;
  if (route_.authorities && !route_.authorities->empty()) {
    set_text(CURLOPT_CAINFO_BLOB, *route_.authorities);
    set_text(CURLOPT_PROXY_CAINFO_BLOB, *route_.authorities);
    set(CURLOPT_CAINFO, none);
  } else if (!route_.authorities && trust.pin_of) {
    pin_of_ = &trust.pin_of;
    set(CURLOPT_SSL_VERIFYPEER, 0L);
    set(CURLOPT_SSL_VERIFYHOST, 0L);
    set(CURLOPT_CAINFO, none);
  } else if (!route_.authorities && !trust.ca_file.empty()) {
    set(CURLOPT_CAINFO, trust.ca_file.c_str());
    set(CURLOPT_PROXY_CAINFO, trust.ca_file.c_str());
  } else {
    trusts_system = true;
  }
  // With a folder of authorities, libcurl parses the whole bundle again for each connection.
  if (!trusts_system || curl_version_info(CURLVERSION_NOW)->cainfo != nullptr) set(CURLOPT_CAPATH, none);
}

void HttpsTransfer::set_pace(int speed) {
  if (!request_.pace || files_.empty()) return;
  const Pace pace{*request_.pace, speed};
  std::chrono::seconds timeout = request_.timeout;
  for (const FilePart& part : files_)
    timeout += std::chrono::ceil<std::chrono::seconds>(pace.time_for(part.file.size()));
  set(CURLOPT_MAX_SEND_SPEED_LARGE, static_cast<curl_off_t>(pace.bytes_per_second()));
  set(CURLOPT_TIMEOUT, whole_seconds(timeout));
}

void HttpsTransfer::set_body() {
  if (!request_.form.empty()) {
    set_form();
  } else if (!request_.file.empty()) {
    set_file();
  } else if (!request_.json.empty() || request_.method == Method::post || request_.method == Method::patch) {
    add_header(request_.json.empty() ? "Content-Type:" : ("Content-Type: " + printable(request_.content_type)).c_str());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.json.size()));
    set(CURLOPT_POSTFIELDS, request_.json.c_str());
  }
  if (is_uploading()) {
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, whole_seconds(limits_.stalling));
  }
}

void HttpsTransfer::set_file() {
  FilePart& source = files_.emplace_back(*this, request_.file);
  add_header(("Content-Type: " + printable(request_.content_type)).c_str());
  set(CURLOPT_POST, 1L);
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(source.file.size()));
  set(CURLOPT_READFUNCTION, &on_file_wanted);
  set(CURLOPT_READDATA, &source);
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
  if (!std::ranges::all_of(request_.headers, is_one_header)) {
    return Fault{Fault::Kind::refused,
                 fmt::format("a header for {} is not one line of text", to_string(request_.address))};
  }
  const std::string tokens = request_.token.reveal() + request_.session_token.reveal();
  if (!std::ranges::all_of(tokens, is_target_character)) {
    return Fault{Fault::Kind::refused,
                 fmt::format("the token for {} holds a blank, or a character that is not ASCII text",
                             to_string(request_.address))};
  }
  const bool is_spared = is_loopback(host) || (route_.plain_anywhere && !request_.login && tokens.empty());
  if (route_.plain && (!is_spared || !route_.proxy.empty())) {
    return Fault{Fault::Kind::refused,
                 fmt::format("cannot ask {} without TLS: only a loopback address, with no proxy, is spared it",
                             to_string(request_.address))};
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
  if (failure_) std::rethrow_exception(failure_);
  if (pin_fault_) return *pin_fault_;
  if (auto fault = file_fault()) return *std::move(fault);
  long status = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  // Some devices cut these refusals short, or hang up on the upload that they refuse. The status says enough.
  const bool is_refusal = may_have_sent_ && (status == 401 || status == 413);
  if (code == CURLE_OK || is_refusal) {
    response_.status = static_cast<int>(status);
    blank_out_echoes(request_, response_);
    return std::move(response_);
  }
  return may_have_sent_ ? no_answer(request_.address, cause_of(code)) : fault_before_sending(code);
}

std::optional<Fault> HttpsTransfer::check_pin() const {
  const std::optional<std::string> presented = fingerprint_of_certificate(handle());
  const std::string peer = to_string(request_.address);
  if (!presented) {
    return Fault{
        Fault::Kind::refused,
        fmt::format("cannot pin the certificate of {}: libcurl does not show it; it must be built with OpenSSL", peer)};
  }
  const std::string pinned = (*pin_of_)(request_.address, *presented);
  if (pinned == *presented) return std::nullopt;
  return Fault{Fault::Kind::untrusted,
               fmt::format("the certificate of {} has changed from {} to {}", peer, pinned, *presented)};
}

Fault HttpsTransfer::fault_before_sending(CURLcode code) const {
  std::string cause = cause_of(code);
  if (!route_.proxy.empty()) cause += fmt::format(" (through the proxy {})", proxy_name(route_.proxy));
  long proxy_status = 0;
  curl_easy_getinfo(handle(), CURLINFO_HTTP_CONNECTCODE, &proxy_status);
  if (proxy_status == 403 || proxy_status == 407 || code == CURLE_SSL_CERTPROBLEM) {
    return {Fault::Kind::refused, cannot_connect(request_.address, cause).message};
  }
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
    case CURLE_SSL_CERTPROBLEM:
      return fmt::format("our own certificate or key cannot be used ({})", detail);
    case CURLE_COULDNT_CONNECT:
      return system_error != 0 ? describe_errno(static_cast<int>(system_error)) : std::string{detail};
    case CURLE_OPERATION_TIMEDOUT:
      if (!detail.starts_with("Operation too slow")) return std::string{timed_out};
      return std::string{take_ ? "the download stalled" : upload_stalled};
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
  auto& transfer = *static_cast<HttpsTransfer*>(self);
  try {
    if (transfer.pin_of_ != nullptr && !transfer.route_.plain) transfer.pin_fault_ = transfer.check_pin();
  } catch (...) {
    transfer.failure_ = std::current_exception();
  }
  if (transfer.pin_fault_ || transfer.failure_) return CURL_PREREQFUNC_ABORT;
  transfer.may_have_sent_ = true;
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
  long status = 0;
  if (transfer.take_) curl_easy_getinfo(transfer.handle(), CURLINFO_RESPONSE_CODE, &status);
  if (status == 200) {
    try {
      transfer.take_({data, size});
    } catch (...) {
      transfer.failure_ = std::current_exception();
    }
    return transfer.failure_ ? 0 : size;
  }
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
