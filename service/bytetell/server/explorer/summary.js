// The verdict itself, and its reasons and notes.

import { button, counted, element, number, percent, section, visible } from "./dom.js";

const BASES = {
  bom: "Its byte order mark",
  structure: "The structure of its bytes",
  declaration: "What it declares",
  statistics: "Which reading looks most like real text",
  default: "Default: nothing seen so far decides",
};
const SOURCES = { transport: "the transport", coding: "a coding comment" };
const PACKED_FORMATS = ["gzip", "bzip2", "xz"];
const languages = new Intl.DisplayNames("en", { type: "language" });

function title(verdict) {
  if (verdict.kind === "text") return verdict.encoding;
  return verdict.kind === "empty" ? "Empty" : `Binary${verdict.format ? ` (${verdict.format})` : ""}`;
}

function declaration({ label, source, honoured }) {
  return visible(
    `${label}, by ${SOURCES[source] ?? source.toUpperCase()}${honoured ? "" : " (not honoured)"}`,
  );
}

function facts({ basis, language, equivalents, declared, sample, source }) {
  const rows = {
    "Decided by": BASES[basis],
    Language: language && languages.of(language),
    Declared: declared && declaration(declared),
    "Same text in": equivalents.length > 8 ? shortened(equivalents) : equivalents.join(", "),
    Examined: `${sample.complete ? "The whole input, " : "The first "}${counted(sample.bytes, "byte")}`,
    "Fetched from": source && visible(source.url),
  };
  return element(
    "dl",
    {},
    Object.entries(rows).map(([name, value]) => value && [element("dt", {}, name), element("dd", {}, value)]),
  );
}

const shortened = (names) =>
  element(
    "details",
    {},
    element("summary", {}, `${names.slice(0, 3).join(", ")} and ${names.length - 3} more`),
    names.slice(3).join(", "),
  );

/** `retryWith` takes the id of an option to switch on. */
export function verdictSection(verdict, name, retryWith) {
  const guess = verdict.basis === "statistics" || verdict.basis === "default";
  const badge = (kind, text, title) => element("span", { class: `badge ${kind}`, title }, text);
  return element(
    "section",
    { id: "verdict", class: "card", "aria-label": "Verdict" },
    element(
      "div",
      {},
      element("p", { id: "name", class: "muted" }, visible(name)),
      element(
        "div",
        { class: "row" },
        element("h2", { id: "encoding" }, title(verdict)),
        guess && badge("guess", "a guess", "Nothing in the file proves it"),
        verdict.weak && badge("weak", "weak", "It rests on little evidence: look at the readings"),
      ),
      verdict.label !== verdict.encoding && element("p", {}, verdict.label),
      element(
        "label",
        { id: "confidence", class: "row" },
        element("meter", { value: verdict.confidence }),
        element("span", {}, element("strong", {}, percent(verdict.confidence)), " confidence"),
      ),
      element(
        "div",
        { class: "row" },
        verdict.kind === "text" &&
          !verdict.sample.complete &&
          button("Scan the whole file", () => retryWith("full")),
        PACKED_FORMATS.includes(verdict.format) && button("Look inside", () => retryWith("unpack")),
      ),
    ),
    facts(verdict),
  );
}

/** Quoted words may run right to left, and must not drag the sentence round them. */
const sentence = (text) =>
  text
    .split(/(“[^”]*”)/)
    .map((part, index) => (index % 2 ? element("bdi", { dir: "ltr" }, visible(part)) : visible(part)));

/** `anchorOf` gives the id of the element that shows a line, if any does. */
export function reasonsSection({ explanation, notes }, anchorOf) {
  function place(line, offset) {
    const text = [line != null && `line ${number(line)}`, offset != null && `byte ${number(offset)}`]
      .filter(Boolean)
      .join(", ");
    const anchor = anchorOf(line);
    return (
      text && [" ", element(anchor ? "a" : "span", { class: "place", href: anchor && `#${anchor}` }, text)]
    );
  }
  const reason = (text, index) => element("li", {}, sentence(text), place(explanation.reason_lines[index]));
  const note = ({ code, severity, message, line, offset }) =>
    element(
      "li",
      { class: severity },
      element("code", {}, severity === "warning" && "warning: ", code),
      " ",
      sentence(message),
      place(line, offset),
    );
  return section(
    "reasons",
    "Why",
    null,
    element("ul", { class: "reasons" }, explanation.reasons.map(reason)),
    notes.length > 0 && element("ul", { id: "notes" }, notes.map(note)),
  );
}
