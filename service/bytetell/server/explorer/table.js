// The verdicts on several files, or on the members of an archive.

import { isSure, title } from "./content.js";
import { button, counted, element, percent, scroller, section, size, visible } from "./dom.js";
import { problemText } from "./wording.js";

const HEADINGS = ["File", "Encoding", "Confidence", "Warnings"];

function cells(answer) {
  if (!answer) return [element("td", { colspan: 3, class: "muted" }, "Not examined yet")];
  const { verdict, error } = answer;
  if (error) return [element("td", { colspan: 3, class: "warning" }, visible(problemText(error)))];
  const warnings = verdict.notes.filter(({ severity }) => severity === "warning");
  const remarks = [!isSure(verdict) && "unsure", ...warnings.map(({ code }) => code.replaceAll("_", " "))];
  return [
    element("td", {}, title(verdict)),
    element("td", {}, verdict.parts.length ? "–" : percent(verdict.confidence)),
    element("td", { class: "warning" }, remarks.filter(Boolean).join(", ")),
  ];
}

/** The inputs that "Download all" sends. The others are known not to be text. */
export const convertible = (inputs) =>
  inputs.filter(({ answer }) => answer?.verdict && answer.verdict.kind !== "binary");

export class Table {
  #rows;
  #all;

  constructor(id, name, inputs, { open, downloadAll }) {
    const choose = (input) => (event) => {
      event.currentTarget.focus(); // which a click does not do in every browser
      open(input);
    };
    this.inputs = inputs;
    this.#rows = inputs.map((input) => {
      // An archive's own fault, such as a cut, has a row with no name.
      const opener = button("", choose(input), { class: "link", hidden: !input.name && "" });
      return { input, opener, node: element("tr", {}, element("td", {}, opener)) };
    });
    this.#all = button("", () => downloadAll(inputs));
    const headings = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
    const nodes = this.#rows.map(({ node }) => node);
    this.section = section(
      id,
      visible(name),
      `${counted(inputs.length, "file")}, each judged by its first 64 KB until you scan it. Open one for its evidence.`,
      scroller(
        "Verdicts",
        element(
          "table",
          { class: "listing" },
          element("thead", {}, element("tr", {}, headings)),
          element("tbody", {}, nodes),
        ),
      ),
      element("div", { class: "row" }, this.#all),
    );
  }

  /** Makes each row say what its input now knows, and marks the one that is on show. */
  update(current) {
    for (const row of this.#rows) {
      const { input, opener, node } = row;
      if (Boolean(opener.ariaCurrent) !== (input === current))
        opener.ariaCurrent = input === current ? "true" : null;
      if (row.answer === input.answer) continue;
      row.answer = input.answer;
      opener.replaceChildren(...visible(input.name));
      while (node.cells.length > 1) node.deleteCell(-1);
      node.append(...cells(input.answer));
    }
    const texts = convertible(this.inputs);
    const bytes = texts.reduce((sum, input) => sum + (input.archive ?? input).file.size, 0);
    this.#all.textContent = `Download all as UTF-8, in a zip (sends ${size(bytes)})`;
    this.#all.hidden = !texts.length || this.inputs.some(({ answer }) => !answer);
  }
}
