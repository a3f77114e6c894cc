#pragma once

#include <boost/json/value.hpp>

#include "tests/support/process.hpp"

namespace podwave::test {

/// A headless Chromium, driven through ChromeDriver on loopback.
class Browser {
 public:
  /// Null, with the test skipped, if either is missing.
  static std::unique_ptr<Browser> start_or_skip();

  explicit Browser(const std::string& chromium);
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  void open(const std::string& url);
  /// As a person would: it must be in sight, and not covered.
  void click(const std::string& css_selector);
  /// The value of a JavaScript expression, in which `all(SELECTOR)` is an array of elements.
  boost::json::value evaluate(const std::string& expression);
  /// What is visible of the first such element.
  std::string text(const std::string& css_selector = "body");
  std::int64_t count(const std::string& css_selector);
  void resize(int width);
  /// Into $PODWAVE_PICTURES, if that names a folder: as it is, and as it is seen without colour.
  void take_pictures(const std::string& name);

 private:
  boost::json::value call(const std::string& method, const std::string& path,
                          const boost::json::value& body = boost::json::object{});
  boost::json::value devtools(const std::string& command, const boost::json::object& parameters);

  ScratchFolder profile_;
  Process driver_;
  std::string url_;
};

}  // namespace podwave::test
