// The verdict itself, and its reasons and notes.

import { isPacked, PACKED_REACH, WHOLE } from "./api.js";
import { button, counted, element, number, percent, section, size, visible } from "./dom.js";
import { BEST, canMend, isSure, MENDED, SURE } from "./download.js";
import { sentence } from "./wording.js";

const BASES = {
  bom: "Its byte order mark",
  structure: "The structure of its bytes",
  declaration: "What it declares",
  statistics: "Which reading looks most like real text",
  default: "Default: nothing seen so far decides",
};
const SOURCES = { transport: "the web server", coding: "a coding comment" };
const EXPORT_TABLE = "Open it and save it as “CSV UTF-8” to get text.";
const EXPORT_TEXT = "Open it and save it as plain text.";
// By a part of the media type: what the file is, and how to get text from it.
const DOCUMENTS = [
  [/spreadsheetml|ms-excel/, "Excel workbook", EXPORT_TABLE],
  [/opendocument\.spreadsheet/, "OpenDocument spreadsheet", EXPORT_TABLE],
  [/wordprocessingml|ms-?word/, "Word document", EXPORT_TEXT],
  [/opendocument\.text/, "OpenDocument text", EXPORT_TEXT],
  [/presentation|powerpoint/, "Presentation", "Open it and export its text."],
  [/pdf/, "PDF document", "Open it and copy or export its text."],
];
const DAMAGE = [
  "garbled",
  "mostly_utf8",
  "invalid_sequences",
  "unassigned_bytes",
  "cut_character",
  "replacement_characters",
];
const languages = new Intl.DisplayNames("en", { type: "language" });

const documentOf = ({ media_type }) => DOCUMENTS.find(([pattern]) => pattern.test(media_type ?? "")) ?? [];

export const isArchive = (verdict) => ["zip", "tar"].includes(verdict.format) && !documentOf(verdict).length;

export function title(verdict) {
  if (verdict.parts.length) return verdict.parts.map(({ encoding }) => encoding).join(" + ");
  if (verdict.kind !== "binary") return verdict.encoding ?? "Empty";
  return documentOf(verdict)[1] ?? `Binary${verdict.format ? ` (${verdict.format})` : ""}`;
}

function adviceOnBinary(verdict, input) {
  const [, name, step] = documentOf(verdict);
  if (name) return `This is not a text file, so it has no encoding to find. ${step}`;
  if (isArchive(verdict)) {
    return input.file
      ? "This is an archive of other files."
      : "This is an archive. Save it and drop it here to see its files.";
  }
  if (verdict === input.outside)
    return "This file is packed, and what was sent is too little to look inside.";
  if (isPacked(verdict)) return "This file is packed twice. Unpack it once, and drop it again.";
  if (verdict.explanation.lines.length)
    return "This is text followed by padding. Strip that, and drop it again.";
  return "This is not text, so there is nothing to convert. Open it in the program that made it.";
}

/** Whether to trust the answer, in a sentence or two. */
function advice(verdict, input) {
  const { kind, parts, basis, confidence, weak, text, sample, notes } = verdict;
  if (kind !== "text") return kind === "empty" ? "The file has no bytes." : adviceOnBinary(verdict, input);
  if (basis === "default")
    return "Do not rely on this yet: the first 64 KB are plain ASCII, and the rest is unseen.";
  let trust = "You can trust this.";
  if (parts.length) {
    const doubt = isSure(verdict) ? "" : " Some are unsure, so check them below.";
    trust = `No single encoding reads this file: each part needs its own.${doubt}`;
  } else if (confidence < SURE)
    trust = "Do not rely on this: compare the readings below, or name the language.";
  else if (weak)
    trust = `Very likely right, but it rests on only ${counted(text.high_bytes, "byte")} beyond ASCII, so glance at the readings.`;
  const isDamaged = !parts.length && notes.some(({ code }) => DAMAGE.includes(code));
  return [
    isDamaged && !weak && confidence >= SURE ? "You can trust the encoding." : trust,
    isDamaged && "Some of the text is damaged: see the warnings.",
    !sample.complete && "That holds for the first 64 KB; the rest may differ.",
  ]
    .filter(Boolean)
    .join(" ");
}

function declaration({ label, source, honoured }) {
  return visible(
    `${label}, by ${SOURCES[source] ?? source.toUpperCase()}${honoured ? "" : " (not honoured)"}`,
  );
}

function facts({ basis, language, equivalents, parts, declared, sample, source }, packing) {
  const rows = {
    "Decided by": BASES[basis],
    Language: language && languages.of(language),
    Declared: declared && declaration(declared),
    "Same text in":
      !parts.length && (equivalents.length > 8 ? shortened(equivalents) : equivalents.join(", ")),
    "Unpacked from": packing,
    Examined: `${sample.complete ? "The whole file, " : "The first "}${counted(sample.bytes, "byte")}`,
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

/** What to do next. A button that sends more than was promised says how much. */
function nextSteps(verdict, { file, archive, outside, reach: sent }, { download, reach, list }) {
  if (archive)
    return element("p", { class: "muted" }, "To download it, unpack the archive and drop the file here.");
  const sending = (bytes) => (file ? ` (sends ${size(Math.min(file.size, bytes))})` : "");
  if (isArchive(verdict))
    return list && button(`List its files${sending(WHOLE)}`, list, { class: "primary" });
  if (verdict === outside) {
    const more = sent < PACKED_REACH ? PACKED_REACH : WHOLE;
    return button(`Look inside${sending(more)}`, () => reach(more), { class: "primary" });
  }
  const mends = canMend(verdict);
  return (
    verdict.kind === "text" && [
      button(
        mends ? "Mend and download as UTF-8" : "Download as UTF-8",
        () => download(mends ? MENDED : BEST),
        { id: "download", class: "primary saves" },
      ),
      !verdict.sample.complete && button(`Scan the whole file${sending(WHOLE)}`, () => reach(WHOLE)),
    ]
  );
}

export function verdictSection(verdict, input, actions) {
  const isMixed = verdict.parts.length > 0;
  const isGuess = verdict.basis === "statistics" || verdict.basis === "default";
  const badge = (text, kind) => element("span", { class: `badge ${kind}` }, text);
  return element(
    "section",
    { id: "verdict", class: "card", tabindex: -1, "aria-label": "Verdict" },
    element(
      "div",
      {},
      element("p", { id: "name", class: "muted" }, visible(input.name)),
      element(
        "div",
        { class: "row" },
        element("h2", { id: "encoding" }, title(verdict)),
        isMixed ? badge("mixed", "fault") : isGuess && badge("a guess", "guess"),
        verdict.garbled && badge("garbled", "fault"),
        !isSure(verdict) && badge("unsure", "fault"),
      ),
      !isMixed && verdict.label !== verdict.encoding && element("p", {}, verdict.label),
      !isMixed &&
        element(
          "label",
          { id: "confidence", class: "row" },
          element("meter", { value: verdict.confidence }),
          element("span", {}, element("strong", {}, percent(verdict.confidence)), " confidence"),
        ),
      element("p", { id: "advice" }, advice(verdict, input)),
      element("div", { class: "row" }, nextSteps(verdict, input, actions)),
    ),
    facts(verdict, input.outside !== verdict && input.outside?.format),
  );
}

/** `anchorOf` gives the id of the element that shows a byte or its line, if any does. */
export function reasonsSection({ explanation, notes }, anchorOf) {
  function place(line, offset) {
    const text = [line != null && `line ${number(line)}`, offset != null && `byte ${number(offset)}`]
      .filter(Boolean)
      .join(", ");
    const anchor = anchorOf(line, offset);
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
