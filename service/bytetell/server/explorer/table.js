// The verdicts on several files, or on the members of an archive.

import { button, counted, element, percent, scroller, section, visible } from "./dom.js";
import { isSure } from "./download.js";
import { title } from "./summary.js";
import { problemText } from "./wording.js";

function cells({ verdict, error }) {
  if (error) return element("td", { colspan: 3, class: "warning" }, visible(problemText(error)));
  const isMixed = verdict.parts.length > 0;
  const warnings = verdict.notes.filter(({ severity }) => severity === "warning");
  const remarks = [
    !isSure(verdict) && "unsure",
    ...warnings.map(({ code }) => code.replaceAll("_", " ")),
  ];
  return [
    element("td", {}, title(verdict)),
    element("td", {}, isMixed ? "–" : percent(verdict.confidence)),
    element("td", { class: "warning" }, remarks.filter(Boolean).join(", ")),
  ];
}

/** Each result has a `filename`, and a `verdict` or an `error`. `open` takes a row's index. */
export function tableSection(id, name, results, open) {
  function row(result, index) {
    const choose = ({ currentTarget }) => {
      currentTarget.closest("table").querySelector("[aria-current]")?.removeAttribute("aria-current");
      currentTarget.setAttribute("aria-current", "true");
      open(index);
    };
    const label = visible(result.filename ?? "");
    const opener = result.error ? label : button(label, choose, { class: "link" });
    return element("tr", {}, element("td", {}, opener), cells(result));
  }
  const headings = ["File", "Encoding", "Confidence", "Warnings"];
  return section(
    id,
    visible(name),
    `${counted(results.length, "file")}, each judged by its first 64 KB. Open one for its evidence.`,
    scroller(
      "Verdicts",
      element(
        "table",
        { class: "listing" },
        element(
          "thead",
          {},
          element(
            "tr",
            {},
            headings.map((heading) => element("th", { scope: "col" }, heading)),
          ),
        ),
        element("tbody", {}, results.map(row)),
      ),
    ),
  );
}
