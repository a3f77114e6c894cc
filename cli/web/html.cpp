#include "cli/web/html.hpp"

#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

std::string_view class_of(Tone tone) {
  constexpr auto classes = words("plain", "strong", "good", "warning", "bad");
  return classes.at(static_cast<std::size_t>(tone));
}

}  // namespace

std::string Html::safe(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr auto entities = words("&amp;", "&lt;", "&gt;", "&quot;", "&#39;");
  std::string escaped;
  for (const char letter : printable(text, 100'000)) {
    const std::size_t found = special.find(letter);
    found == std::string_view::npos ? escaped += letter : escaped += entities.at(found);
  }
  return escaped;
}

Html html_of(const Lines& lines) {
  Html html;
  for (const Line& line : lines) {
    if (trim(line.text).empty()) continue;
    html.add(R"(<p class="line {}{}">{}</p>)", class_of(line.tone), line.text.starts_with("    ") ? " deep" : "",
             trim(line.text));
  }
  return html;
}

Html html_of(const Table& table, Heading heading) {
  if (table.rows().empty()) return {};
  Html html{R"(<div class="scroll"><table>)"};
  for (bool is_heading = heading == Heading::first_row; const auto& [cells, tone] : table.rows()) {
    html.add(R"(<tr class="{}">)", class_of(tone));
    for (const std::string& cell : cells) {
      constexpr std::size_t longest_unbroken = 32;
      is_heading ? html.add("<th>{}</th>", cell)
                 : html.add("<td{}>{}</td>", cell.size() > longest_unbroken ? Html{R"( class="long")"} : Html{}, cell);
    }
    html.add("</tr>");
    is_heading = false;
  }
  return html.add("</table></div>");
}

Html section(std::string_view title, const Html& body) {
  return body.empty() ? Html{} : Html{"<section><h2>{}</h2>{}</section>\n", title, body};
}

std::string document(std::string_view title, const Html& body, std::optional<std::chrono::seconds> reload) {
  Html page{R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{}"><link rel="icon" href="data:,">)",
            content_policy};
  if (reload) page.add(R"(<meta http-equiv="refresh" content="{}">)", static_cast<std::size_t>(reload->count()));
  return page
      .add("<title>{} - podwave</title><style>{}</style></head>\n<body>{}</body></html>\n", title, style_sheet(), body)
      .text();
}

}  // namespace podwave::cli::web
