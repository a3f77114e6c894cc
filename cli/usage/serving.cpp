#include "cli/commands/serve.hpp"
#include "cli/usage/report_settings.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_serving(Command& root) {
  auto [serve, options] =
      root.add("serve", "Be the site's controller until interrupted, with a page and metrics", run_serve);
  serve.duration("--scan-every", options.scan_interval, "Scan so often, to find what is changed outside podwave");
  serve.text("--listen", options.listen, "Where the page is (default: 127.0.0.1:7639)").named("ADDRESS:PORT");
  serve.text("--tls-cert", options.certificate, "The page's certificate chain, in PEM").named("FILE");
  serve.text("--tls-key", options.key, "Its private key").named("FILE");
  serve.text("--token-file", options.token_file, "Holds what a visitor must give as a token or a password")
      .named("FILE");
  add_report_settings(serve, options.view);
  serve.flag("--page-only", options.page_only, "Show the page and the metrics, and control nothing")
      .excludes("--scan-every");
  serve.text("--db", options.database, "This PostgreSQL database; with --page-only, also a backup or kept rehearsal")
      .named("URL|FILE");
  Argument no_page = serve.flag("--no-page", options.no_page, "Listen nowhere");
  for (const char* flag :
       {"--page-only", "--listen", "--tls-cert", "--tls-key", "--token-file", "--by", "--target-p90", "--target-mtbi"})
    no_page.excludes(flag);
}

}  // namespace podwave::cli
