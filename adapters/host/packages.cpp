#include "adapters/host/packages.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/host/modules.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/site/hooks.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

/// The Reading's key for the names of the packages whose holds the job lifts.
constexpr const char* lifted_key = "held";

class Installation {
 public:
  explicit Installation(Attempt& attempt)
      : attempt_(attempt),
        order_(*attempt.action().profile, *attempt.action().component, *attempt.action().target),
        question_(question_about(order_)),
        runner_(attempt) {}

  io::Task<Success> run() {
    auto result = co_await runner_.earlier_result();
    if (!result) {
      co_await look();
      // The menu may name the right kernel only because the hooks of a newer one have yet to rewrite it.
      if (!lacking_.empty() || !pin_line().empty()) result = co_await install();
    }
    if (result) co_await look();
    // Before the verdict, since the next attempt will not know what was lifted. A failed install has put that back.
    const bool has_failed = result && result->status != 0;
    if (!has_failed) co_await hold();
    if (!result) co_return noted("already installed");
    judge(*result);
    co_return Success();
  }

 private:
  io::Task<> look() {
    system_ = co_await read_system(runner_.shell(), question_);
    manager_ = &manager_for(order_, system_);
    lacking_ = package_shortfall();
    if (lacking_.empty() && !order_.kernel.empty() && system_.boot.next_kernel() != order_.kernel) {
      lacking_ = fmt::format("the host would boot kernel {}, not {}", system_.boot.next_kernel(), order_.kernel);
    }
    if (lacking_.empty()) lacking_ = co_await initramfs_shortfall();
    if (!lacking_.empty() || order_.module_versions.empty()) co_return;
    const WantedModule module{order_.settings.module, order_.module_versions, order_.packages};
    lacking_ = co_await module_shortfall(runner_.shell(), system_, module);
  }

  /// dnf ends well although the script that makes it has failed, as on a full /boot.
  io::Task<std::string> initramfs_shortfall() {
    const std::string kernel = system_.boot.next_kernel();
    if (kernel.empty() || kernel == system_.kernel) co_return "";
    const std::string test = fmt::format("test -s {} || test -s {}", quote("/boot/initrd.img-" + kernel),
                                         quote(fmt::format("/boot/initramfs-{}.img", kernel)));
    const std::string command = runner_.shell().as_root("sh -c " + quote(test));
    const io::CommandOutput found = co_await runner_.shell().run(command);
    if (found.status == 0) co_return "";
    co_return fmt::format("/boot has no initramfs for kernel {}, which will boot", kernel);
  }

  /// Makes the order's kernel the default. Empty if it names none, or podwave knows no way.
  [[nodiscard]] std::string pin_line() const {
    if (order_.kernel.empty()) return "";
    const auto choice = system_.boot.command_to_choose(order_.kernel);
    return choice ? *choice + " || exit\n" : "";
  }

  [[nodiscard]] std::string package_shortfall() const {
    const std::vector<Package>& installed = system_.packages.installed;
    for (const Package& package : order_.packages) {
      if (std::ranges::count(installed, package) > 0) continue;
      return fmt::format("{} {} is not installed", package.name, package.version);
    }
    if (must_move_repository(order_, system_)) {
      return fmt::format("{} names release {}", system_.repository->file, system_.repository->release);
    }
    const std::vector<std::string> apart = order_.split_among(installed);
    return apart.empty() ? "" : fmt::format("the driver is split from {}", join(apart));
  }

  io::Task<io::CommandOutput> install() {
    std::vector<Package> lifted;
    std::string script;
    // Going back to a kernel that is still there needs no package manager, which a failed install may have jammed.
    if (!package_shortfall().empty()) {
      std::ranges::copy_if(system_.packages.held, std::back_inserter(lifted),
                           [&](const Package& package) { return order_.covers(package); });
      // The kernel that runs can be pinned at once, and so stays the default even if the install fails.
      if (order_.kernel == system_.kernel) script = pin_line();
      script += package_lines(lifted);
    }
    script += pin_line();
    // A package's own scripts may build only for the kernel that runs.
    if (!order_.module_versions.empty()) {
      script += build_modules_line(order_.kernel.empty() ? system_.boot.next_kernel() : order_.kernel);
    }
    return runner_.run("install " + join(attempt_.action().target->packages), script + "exit 0",
                       {{lifted_key, quoted_names(lifted)}});
  }

  [[nodiscard]] std::string package_lines(const std::vector<Package>& lifted) const {
    std::string script;
    // A host need not have every one of the services.
    for (const std::string& service : order_.settings.services) {
      script += fmt::format("systemctl stop {} 2>&1\n", quote(service));
    }
    if (must_move_repository(order_, system_)) {
      script += system_.repository->command_to_move(order_.repository_release) + " || exit\n";
    }
    script += manager_->preparation(order_);
    if (!lifted.empty()) script += manager_->unhold_command(lifted) + '\n';
    return script + fmt::format("if {}; then {}; else status=$?; {}; exit $status; fi\n",
                                manager_->install_command(order_), manager_->hold_command(order_.packages),
                                lifted.empty() ? "true" : manager_->hold_command(lifted));
  }

  void judge(const io::CommandOutput& result) const {
    if (result.status != 0) {
      const std::string message = fmt::format("the install with {} failed ({})", manager_->name(), describe(result));
      if (manager_->is_final(result.err)) reject(message);
      fail(message);
    }
    if (lacking_.empty()) return;
    if (!order_.split_among(system_.packages.installed).empty()) reject(lacking_ + "; name it in the release");
    fail(trim(result.err).empty() ? lacking_ : fmt::format("{} ({})", lacking_, describe(result)));
  }

  /// The release's packages, those that came with them, and those that were held before.
  [[nodiscard]] std::vector<Package> unheld() const {
    const std::string lifted = attempt_.seen(lifted_key).value_or("");
    const std::vector<std::string_view> lifted_names = words_of(lifted);
    std::vector<Package> packages;
    for (const Package& package : system_.packages.installed) {
      if (!order_.covers(package) || std::ranges::count(system_.packages.held, package) > 0) continue;
      const bool is_of_the_set = std::ranges::count(order_.packages, package) > 0 ||
                                 (!order_.module_versions.empty() &&
                                  std::ranges::count(order_.packages, package.upstream(), &Package::upstream) > 0);
      const bool was_held = !order_.names(package.name) && std::ranges::count(lifted_names, package.name) > 0;
      if (is_of_the_set || was_held) packages.push_back(package);
    }
    return packages;
  }

  io::Task<> hold() {
    const std::vector<Package> packages = unheld();
    if (packages.empty()) co_return;
    Shell& shell = runner_.shell();
    const std::string command =
        shell.as_root(fmt::format("flock -w 30 {} {}", quote(runner_.job().lock), manager_->hold_command(packages)));
    const Reading before = attempt_.action().before.value_or(Reading());
    co_await attempt_.intend("hold " + quoted_names(packages), before);
    // Holding twice does no harm.
    const io::CommandOutput held = co_await shell.run(command);
    if (held.status != 0) fail(fmt::format("the packages could not be held ({})", describe(held)));
  }

  Attempt& attempt_;
  Order order_;
  Question question_;
  JobRunner runner_;
  // As of the last look.
  System system_;
  const PackageManager* manager_ = nullptr;
  /// What keeps the host from starting the target at its next boot; empty if nothing does.
  std::string lacking_;
};

}  // namespace

Question question_about(const Order& order) {
  return {.packages = {"*"}, .repository = order.settings.repository, .about_next_boot = true};
}

const PackageManager& manager_for(const Order& order, const System& system) {
  if (system.manager == nullptr) refuse("its host has neither apt nor dnf; `method: external` needs none");
  if (!system.packages.lack.empty()) refuse("its host lacks " + system.packages.lack);
  for (const Package& package : order.packages) {
    if (const std::string fault = system.manager->misspelling(package); !fault.empty()) refuse(fault);
  }
  return *system.manager;
}

bool must_move_repository(const Order& order, const System& system) {
  return system.repository && !order.repository_release.empty() &&
         system.repository->release != order.repository_release;
}

io::Task<Success> install_packages(Attempt& attempt) {
  if (attempt.action().target->is_external) co_return co_await run_external_install(attempt);
  Installation installation{attempt};
  co_return co_await installation.run();
}

}  // namespace podwave::adapters::host
