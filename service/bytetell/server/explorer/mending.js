// What is wrong with a file: its parts in different encodings, and its garbled words.

import { canMend } from "./content.js";
import { button, counted, element, number, percent, scroller, section, visible } from "./dom.js";
import { MENDED, UNMENDED } from "./download.js";

const NAMED_RANGES = 6;
const COLOURS = 4;

/** The class that gives a part its colour. */
export const colourOf = (index) => `part-${index % COLOURS}`;

/** `anchorOf` gives the id of the element that shows a line or a byte, if any does. */
export function partsSection({ parts, explanation }, anchorOf) {
  const inOrder = [...parts.entries()].sort(([, a], [, b]) => a.offset - b.offset);

  function segment([index, { encoding, bytes, offset, lines }]) {
    const anchor = anchorOf(lines[0]?.[0]) ?? anchorOf(null, offset) ?? `part-${index}`;
    const link = element("a", { class: colourOf(index), href: `#${anchor}` }, encoding);
    link.style.flexGrow = bytes;
    return link;
  }
  function range([first, last], index) {
    const text = first === last ? number(first) : `${number(first)}–${number(last)}`;
    const anchor = anchorOf(first);
    return [index > 0 && ", ", anchor ? element("a", { href: `#${anchor}` }, text) : text];
  }
  const passage = ({ line, text }) =>
    element(
      "li",
      {},
      element("span", { class: "line-number" }, number(line)),
      element("bdi", {}, visible(text)),
    );
  const card = ([index, { encoding, confidence, bytes, lines }]) =>
    element(
      "article",
      {
        id: `part-${index}`,
        tabindex: -1,
        class: `part ${colourOf(index)}`,
        "aria-label": `Part in ${encoding}`,
      },
      element("header", {}, element("h3", {}, encoding), element("span", {}, percent(confidence))),
      element(
        "p",
        { class: "muted" },
        `${counted(bytes, "byte")}, lines `,
        lines.slice(0, NAMED_RANGES).map(range),
        lines.length > NAMED_RANGES && " and more",
      ),
      element("ol", {}, explanation.parts[index].passages.map(passage)),
    );
  return section(
    "parts",
    "Parts",
    "Each in its own encoding, as the download reads them. Plain lines around them belong to no part.",
    element("nav", { class: "strip", "aria-label": "The parts, by size" }, inOrder.map(segment)),
    element("div", { class: "readings" }, inOrder.map(card)),
  );
}

/** `download` takes a choice. */
export function garbledSection(verdict, download) {
  const { written_in, read_as } = verdict.garbled;
  const cell = (text) => element("td", {}, element("bdi", {}, visible(text)));
  const row = ({ line, before, after }) =>
    element(
      "tr",
      {},
      element("td", { class: "muted" }, number(line)),
      cell(before),
      after === null ? element("td", { class: "muted" }, "too much is lost") : cell(after),
    );
  const headings = ["Line", "In the file", "Mended"].map((name) => element("th", { scope: "col" }, name));
  return section(
    "garbled",
    "Garbled words",
    `An earlier program misread ${written_in} as ${read_as.join(", then as ")}, and saved the result.`,
    scroller(
      "Garbled words",
      element(
        "table",
        { class: "listing" },
        element("thead", {}, element("tr", {}, headings)),
        element("tbody", {}, verdict.explanation.changes.map(row)),
      ),
    ),
    canMend(verdict) &&
      element(
        "div",
        { class: "row" },
        button("Mend them and download", () => download(MENDED)),
        button("Download without mending", () => download(UNMENDED)),
      ),
  );
}
