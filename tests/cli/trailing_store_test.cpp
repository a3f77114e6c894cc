#include "cli/app/trailing_store.hpp"

#include <stdexcept>

#include <catch2/catch.hpp>

namespace podwave::test {
namespace {

struct Notebook : Store {
  SiteState load() override { return {}; }
  std::vector<Request> open_requests() override { return std::vector<Request>(1); }
  void commit(const Decision& decision) override {
    if (commits++ == failing) throw std::runtime_error{"the disk is full"};
    texts.push_back(decision.events.at(0).text);
  }

  /// The number of the one commit that fails. Later ones would succeed.
  std::size_t failing = 10'000;
  std::size_t commits = 0;
  std::vector<std::string> texts;
};

std::vector<std::string> commit_numbers(cli::TrailingStore& store, std::size_t count) {
  std::vector<std::string> texts(count);
  for (std::size_t number = 0; number < count; ++number) {
    texts[number] = std::to_string(number);
    store.commit({.events = {{.text = texts[number]}}});
  }
  store.finish();
  return texts;
}

TEST_CASE("a trailing store has committed everything, in order, when it has finished") {
  const auto count = GENERATE(as<std::size_t>{}, 0, 1, 256, 1000);
  Notebook notebook;
  std::size_t told = 0;
  cli::TrailingStore store{notebook, [&](Instant /*at*/) { ++told; }};
  CHECK(store.open_requests().size() == 1);
  CHECK(store.open_requests().empty());
  const std::vector<std::string> texts = commit_numbers(store, count);
  CHECK(notebook.texts == texts);
  CHECK(told == count);
}

TEST_CASE("a trailing store passes a failed commit on, and commits nothing after it") {
  Notebook notebook;
  notebook.failing = GENERATE(as<std::size_t>{}, 3, 999);
  cli::TrailingStore store{notebook, [](Instant /*at*/) {}};
  CHECK_THROWS_WITH(commit_numbers(store, 1000), "the disk is full");
  CHECK(notebook.texts.size() == notebook.failing);
}

}  // namespace
}  // namespace podwave::test
