#pragma once

#include <array>
#include <filesystem>
#include <list>
#include <optional>

#include <curl/curl.h>

#include "adapters/transports/source_file.hpp"
#include "adapters/transports/transports.hpp"

namespace podwave::io {

/// One request as libcurl carries it out, and what came of it.
class HttpsTransfer {
 public:
  HttpsTransfer(HttpRequest request, const std::filesystem::path& ca_file, const Limits& limits);

  /// Why the request must not be started, if so.
  [[nodiscard]] std::optional<Fault> objection() const;
  [[nodiscard]] CURL* handle() const { return easy_.get(); }
  HttpResult conclude(CURLcode code);

 private:
  struct FilePart {
    FilePart(HttpsTransfer& owner, const std::filesystem::path& path) : transfer(owner), file(path) {}

    HttpsTransfer& transfer;
    SourceFile file;
  };

  template <class Value>
  void set(CURLoption option, Value value);
  void add_header(const char* line);
  void set_connection(const std::filesystem::path& ca_file);
  void set_body();
  void set_form();
  bool admit(std::size_t bytes);
  [[nodiscard]] std::optional<Fault> file_fault() const;
  [[nodiscard]] bool is_uploading() const;
  [[nodiscard]] std::string cause_of(CURLcode code) const;

  static int on_connected(void* self, char*, char*, int, int);
  static std::size_t on_header(char* data, std::size_t, std::size_t size, void* self);
  static std::size_t on_body(char* data, std::size_t, std::size_t size, void* self);
  static std::size_t on_file_wanted(char* buffer, std::size_t, std::size_t size, void* part);

  HttpRequest request_;
  const Limits& limits_;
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
