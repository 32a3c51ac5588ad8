// The verdict itself, and its reasons and notes.

import { isPacked, PACKED_REACH, WHOLE } from "./api.js";
import { canMend, documentOf, isArchive, isSure, paddedEncoding, SURE, title } from "./content.js";
import { button, counted, element, number, percent, section, size, visible } from "./dom.js";
import { BEST, MENDED } from "./download.js";
import { ledToPage, nameOf } from "./names.js";
import { LED_TO_PAGE, sentence } from "./wording.js";

const BASES = {
  bom: "Its byte order mark",
  structure: "The structure of its bytes",
  declaration: "What it declares",
  statistics: "Which reading looks most like real text",
  default: "Default: nothing seen so far decides",
};
const SOURCES = { transport: "the web server", coding: "a coding comment" };
const DAMAGE = [
  "garbled",
  "mostly_utf8",
  "invalid_sequences",
  "unassigned_bytes",
  "cut_character",
  "replacement_characters",
];
const languages = new Intl.DisplayNames("en", { type: "language" });

function adviceOnBinary(verdict, input) {
  const [, name, step] = documentOf(verdict);
  if (name) return `This is not a text file, so it has no encoding to find. ${step}`;
  if (isArchive(verdict)) {
    return input.file
      ? "This is an archive of other files."
      : "This is an archive. Save it and drop it here to see its files.";
  }
  if (verdict === input.packing)
    return "This file is packed, and what was sent is too little to look inside.";
  if (isPacked(verdict)) return "This file is packed twice. Unpack it once, and drop it again.";
  const encoding = paddedEncoding(verdict);
  if (encoding)
    return `This is mostly padding. The text before it is probably ${encoding}, so check its lines below.`;
  return "This is not text, so there is nothing to convert. Open it in the program that made it.";
}

/** Whether to trust the answer, in a sentence or two. */
function advice(verdict, input) {
  const { kind, parts, basis, confidence, weak, text, sample, notes } = verdict;
  if (ledToPage(input)) return LED_TO_PAGE;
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
function nextSteps(verdict, input, { download, reachFurther, listMembers }) {
  const { file } = input.archive ?? input;
  const sending = (bytes) => (file ? ` (sends ${size(Math.min(file.size, bytes))})` : "");
  if (isArchive(verdict)) {
    return input.file && button(`List its files${sending(WHOLE)}`, listMembers, { class: "primary" });
  }
  if (verdict === input.packing) {
    const more = input.reach < PACKED_REACH ? PACKED_REACH : WHOLE;
    return button(`Look inside${sending(more)}`, () => reachFurther(more), { class: "primary" });
  }
  if (verdict.kind !== "text" && !paddedEncoding(verdict)) return null;
  const [label, choice] = canMend(verdict)
    ? ["Mend and download as UTF-8", MENDED]
    : ["Download as UTF-8", BEST];
  const isWanted = !ledToPage(input);
  return [
    button(isWanted ? label : "Download the web page anyway", () => download(choice), {
      id: "download",
      class: isWanted && "primary",
    }),
    !verdict.sample.complete && button(`Scan the whole file${sending(WHOLE)}`, () => reachFurther(WHOLE)),
  ];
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
      element("p", { id: "name", class: "muted" }, visible(nameOf(input))),
      element(
        "div",
        { class: "row" },
        element("h2", { id: "encoding" }, title(verdict)),
        isMixed ? badge("mixed", "fault") : isGuess && badge("a guess", "guess"),
        ledToPage(input) && badge("a web page", "fault"),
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
    facts(verdict, input.packing !== verdict && input.packing?.format),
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
