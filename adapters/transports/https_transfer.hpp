#pragma once

#include <array>
#include <exception>
#include <filesystem>
#include <list>
#include <optional>

#include <curl/curl.h>

#include "adapters/transports/source_file.hpp"
#include "adapters/transports/transports.hpp"

namespace podwave::io {

/// What a client trusts where a request's route names no authorities: the pins if it has them, else the file.
struct OwnTrust {
  std::filesystem::path ca_file;
  PinOf pin_of;
};

/// One request as libcurl carries it out, and what came of it.
class HttpsTransfer {
 public:
  HttpsTransfer(HttpRequest request, const OwnTrust& trust, const Limits& limits, int speed);

  /// The body of a reply with status 200 goes to `take` as it comes, undecoded and with no limit on its size.
  void stream_to(std::function<void(std::string_view)> take);
  /// Why the request must not be started, if so.
  [[nodiscard]] std::optional<Fault> objection() const;
  [[nodiscard]] CURL* handle() const { return easy_.get(); }
  HttpResult conclude(CURLcode code);
  [[nodiscard]] bool met_another_certificate() const { return pin_fault_.has_value(); }

 private:
  struct FilePart {
    FilePart(HttpsTransfer& owner, const std::filesystem::path& path) : transfer(owner), file(path) {}

    HttpsTransfer& transfer;
    SourceFile file;
  };

  template <class Value>
  void set(CURLoption option, Value value);
  void add_header(const char* line);
  void set_text(CURLoption option, const std::string& pem);
  void set_connection();
  void set_trust(const OwnTrust& trust);
  void set_pace(int speed);
  void set_body();
  void set_form();
  void set_file();
  bool admit(std::size_t bytes);
  [[nodiscard]] std::optional<Fault> file_fault() const;
  [[nodiscard]] bool is_uploading() const;
  [[nodiscard]] std::optional<Fault> check_pin() const;
  [[nodiscard]] Fault fault_before_sending(CURLcode code) const;
  [[nodiscard]] std::string cause_of(CURLcode code) const;

  static int on_connected(void* self, char*, char*, int, int);
  static std::size_t on_header(char* data, std::size_t, std::size_t size, void* self);
  static std::size_t on_body(char* data, std::size_t, std::size_t size, void* self);
  static std::size_t on_file_wanted(char* buffer, std::size_t, std::size_t size, void* part);

  HttpRequest request_;
  const Route& route_;
  const Limits& limits_;
  /// Null unless the peer's certificate is checked against a pin.
  const PinOf* pin_of_ = nullptr;
  std::optional<Fault> pin_fault_;
  std::function<void(std::string_view)> take_;
  /// From `pin_of_` or `take_`, and kept from passing through libcurl.
  std::exception_ptr failure_;
  HttpResponse response_;
  std::size_t received_ = 0;
  bool may_have_sent_ = false;
  std::array<char, CURL_ERROR_SIZE> detail_{};
  std::list<FilePart> files_;
  Owned<curl_slist, curl_slist_free_all> headers_;
  Owned<curl_mime, curl_mime_free> form_;
  Owned<CURL, curl_easy_cleanup> easy_;
};

}  // namespace podwave::io
