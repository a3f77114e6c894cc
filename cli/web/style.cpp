#include "cli/web/html.hpp"

namespace podwave::cli::web {

// Colour never stands alone: a state also has a sign, and a line or a bar has a pattern or a label.
Html style_sheet() {
  return Html{R"css(
*{box-sizing:border-box}
body{margin:0 auto;padding:16px 20px 40px;max-width:1280px;font:14px/1.45 system-ui,sans-serif;color:#1c2430;background:#f4f6f9}
a{color:#005a9e}
header{display:flex;flex-wrap:wrap;gap:4px 16px;align-items:baseline;justify-content:space-between}
h1{margin:0;font-size:22px}
h2{margin:0 0 10px;font-size:16px}
h3{margin:0 0 4px;font-size:13px}
h1,h2,h3,p,td,li,dd{overflow-wrap:anywhere}
section{margin-top:14px;padding:14px 16px;background:#fff;border:1px solid #d9dee6;border-radius:8px;min-width:0}
.pair{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(480px,100%),1fr));column-gap:14px}
.faint,h3 span,dt{color:#525d6d;font-weight:400}
.line{margin:4px 0}
.line.deep{margin-left:24px}
.line.strong{margin-top:10px;font-weight:600}
.warning{color:#7a4300}
.bad{color:#a3240b;font-weight:600}
.line.warning::before,tr.warning td:first-child::before{content:"\25B2\A0"}
.line.bad::before,tr.bad td:first-child::before{content:"\2715\A0"}
.tiles{display:flex;flex-wrap:wrap;gap:8px 36px;margin:0 0 12px}
dd{margin:0;font-size:20px;font-weight:600}
dd small{font-size:12px;font-weight:400;color:#525d6d}
.scroll{overflow-x:auto}
table{border-collapse:collapse;font-variant-numeric:tabular-nums}
th,td{padding:3px 20px 3px 0;text-align:left;vertical-align:top;white-space:nowrap}
th{color:#525d6d;font-weight:600;border-bottom:1px solid #d9dee6}
td.long{white-space:normal;min-width:240px}
progress{width:180px;accent-color:#005a9e;vertical-align:middle}

.map{display:flex;flex-wrap:wrap;gap:12px 20px}
.map>div{max-width:100%}
.pods{display:flex;flex-wrap:wrap;gap:6px;max-width:100%}
.pod{display:inline-block;position:relative;padding:8px 10px;border:1px solid transparent;border-radius:4px;text-align:center;text-decoration:none;white-space:nowrap}
.dense .pods{gap:2px;width:382px}
.dense .pod,.key .pod{width:14px;height:14px;padding:0;border-radius:2px;font-size:10px;line-height:12px}
a.pod:hover,a.pod:focus{outline:2px solid #000;z-index:1}
.pod.marked::after{content:"";position:absolute;top:-3px;right:-3px;width:5px;height:5px;border:1px solid #fff;border-radius:50%;background:#000;box-sizing:content-box}
.key{display:flex;flex-wrap:wrap;gap:4px 16px;margin:0 0 12px;padding:0;list-style:none}
.key .pod{vertical-align:-1px;margin-right:4px}
.idle{background:#fff;color:#525d6d;border-color:#c3cad4}
.waiting{background:#e6eaf0;color:#1c2430}
.staging{background:#bfe2f7;color:#000}
.draining{background:#f0e442;color:#000}
.updating{background:#e69f00;color:#000}
.done{background:#0a6aa8;color:#fff}
.returning{background:#cc79a7;color:#000}
.returned{background:#6b2d57;color:#fff}
.failed{background:#000;color:#fff}
.skipped{background:#aab2bd;color:#000}
.held{background:#fff;color:#000;border-color:#000}

svg{display:block;width:100%;height:auto;font-size:11px}
svg text{fill:#3d4755}
svg .grid{stroke:#e3e7ed}
svg .area{fill:#0a6aa8;fill-opacity:.16}
svg .bar{fill:#0a6aa8}
svg .solid{fill:none;stroke:#0a6aa8;stroke-width:2}
svg .dashed{fill:none;stroke:#a85400;stroke-width:2;stroke-dasharray:5 3}
svg .mark{stroke:#1c2430;stroke-dasharray:2 3}
svg .main{stroke:#000;stroke-width:2}
svg .label{fill:#000;paint-order:stroke;stroke:#fff;stroke-width:3px}

.steps{width:100%;min-width:620px;font-size:12px}
.steps td,.steps th{padding:1px 12px 1px 0}
.steps td:last-child,.steps th:last-child{width:100%;padding-right:0}
.steps th span{float:right}
.steps i,.key i{display:block;height:12px;margin-top:2px;min-width:2px;background:#9ccbe8;border:1px solid #0a6aa8}
.key i{display:inline-block;width:24px;margin-right:4px;vertical-align:-1px}
.steps .c,.key .c{background:#073c5e;border-color:#073c5e}
.steps .r,.key .r{background:repeating-linear-gradient(135deg,#000 0 2px,#e69f00 2px 6px);border-color:#000}
.sheet{display:none}
.sheet:target{display:block;position:fixed;inset:0;z-index:2;overflow:auto;padding:16px max(20px,50% - 620px) 40px;background:#f4f6f9}
)css"};
}

}  // namespace podwave::cli::web
