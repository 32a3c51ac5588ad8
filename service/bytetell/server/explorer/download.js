// Saves a file as UTF-8. Text that is unsure or damaged is saved only when the user says so.
//
// A choice is the options of a conversion.

import * as api from "./api.js";
import { explained } from "./asking.js";
import { canMend, isWebPage, noted, paddedEncoding, startOf, startsAsHtml, SURE } from "./content.js";
import { button, counted, element, listed, number, percent, visible } from "./dom.js";
import { tellOutcome } from "./messages.js";
import { ledToPage, nameOf, savedName } from "./names.js";
import { save, unpadded } from "./output.js";
import { hints, shown } from "./state.js";
import { enqueue } from "./tasks.js";
import { LED_TO_PAGE, problemText } from "./wording.js";

export const BEST = { errors: "repair", min_confidence: SURE, fail_on: ["lost", "garbled"] };
export const MENDED = { ...BEST, ungarble: true };
export const UNMENDED = { ...BEST, fail_on: ["lost"] };
export const forced = (encoding) => ({ encoding, errors: "strict" });

const accepting = (choice, code) => ({ ...choice, fail_on: choice.fail_on.filter((each) => each !== code) });
const namesOf = (parts) => listed(parts.map(({ encoding }) => encoding));

/** What a conversion did. `verdict` is on the whole file, and `output` is the conversion's answer. */
function account(verdict, choice, output) {
  const { encoding, confidence, replaced, notes } = output;
  const read = verdict.parts.length
    ? `Read each part in its own encoding: ${namesOf(verdict.parts)}`
    : `Read all of it as ${encoding}`;
  const { declared } = verdict;
  const wasRelabelled =
    declared?.encoding &&
    declared.encoding !== "UTF-8" &&
    declared.source !== "transport" &&
    verdict.text?.high_bytes > 0 && // a declaration that is still true may stay
    !notes.includes("stale_declaration");
  return [
    choice.encoding && `Read it as ${encoding}, as you chose.`,
    !choice.encoding && (paddedEncoding(verdict) ? `${read}.` : `${read} (${percent(confidence)} sure).`),
    choice.encoding &&
      notes.includes("repaired") &&
      `Read ${counted(replaced, "stray byte")} in another encoding.`,
    !choice.encoding &&
      notes.includes("sample_misleading") &&
      "The first 64 KB alone had suggested otherwise.",
    notes.includes("ungarbled") && "Mended the garbled words.",
    wasRelabelled && "Changed its declaration to say UTF-8.",
  ];
}

/** Why the whole file speaks against the encoding that the user chose, if it does. */
function contradiction(verdict, { encoding, errors }) {
  if (!encoding || verdict.kind !== "text") return null;
  if (verdict.parts.length && errors !== "repair") {
    return `The whole file contradicts this: it has parts in ${namesOf(verdict.parts)}.`;
  }
  const agreeing = [verdict.encoding, ...verdict.equivalents];
  const chance = verdict.alternatives.find((rival) => rival.encoding === encoding)?.confidence ?? 0;
  if (agreeing.includes(encoding) || chance > 1 - SURE) return null;
  return `The whole file contradicts this: it reads as ${verdict.encoding}.`;
}

/** What is wrong with a text that passed the gate all the same. */
export const concerns = ({ notes }) =>
  [
    notes.includes("replacement_characters") && "It has � where an earlier program lost text.",
    notes.includes("ebcdic_suspected") && "If its records hold packed numbers, those are now spoiled.",
    notes.includes("stale_declaration") &&
      "It still declares its old encoding, so tell its reader that it is UTF-8.",
  ].filter(Boolean);

function doubts(verdict, choice, output) {
  const { confidence, lost } = output;
  return [
    contradiction(verdict, choice),
    (confidence < SURE || paddedEncoding(verdict)) && "The text is unsure, so check it by eye.",
    lost > 0 && `The text is lost in ${counted(lost, "place")}, where it now has �.`,
    noted(verdict, "garbled") && !choice.fail_on?.includes("garbled") && "It still has garbled words.",
    ...concerns(output),
  ];
}

/** Why nothing was saved, and the ways on, each a label, a choice and perhaps a passage to judge it by. */
function refusal({ code, line, verdict: refused }, verdict, choice) {
  const { previews, changes } = verdict.explanation;
  // The passage that tells most readings apart.
  const variety = (index) => new Set(previews.map(({ passages }) => passages[index].text)).size;
  const [telling] = [...previews[0].passages.keys()].sort((a, b) => variety(b) - variety(a));
  const readings = previews
    .filter(({ encoding }) => encoding !== choice.encoding)
    .map(({ encoding, passages }) => [`Read all as ${encoding}`, forced(encoding), passages[telling]?.text]);
  const lost = code === "has_note" && choice.fail_on.includes("lost") && noted(refused, "lost");

  if (code === "low_confidence") {
    const doubt = `only ${percent(refused.confidence)} sure.`;
    const anyway = (passage) => ["Save the best guess anyway", { ...choice, min_confidence: 0 }, passage];
    if (choice.ungarble) {
      const { before, after } = changes.find((change) => change.after !== null) ?? {};
      return [`Its mended text is ${doubt}`, [anyway(after), ["Save without mending", UNMENDED, before]]];
    }
    const step = "Pick the reading that looks right, or name the language or local code page above.";
    const [part] = verdict.explanation.parts.toSorted((a, b) => a.confidence - b.confidence);
    if (part) {
      const choices = [anyway(part.passages[0]?.text), ...readings];
      return [`Its part in ${part.encoding} is ${doubt} ${step}`, choices];
    }
    const [[, , guessed], ...rivals] = readings;
    return [`Its best text, in ${verdict.encoding}, is ${doubt} ${step}`, [anyway(guessed), ...rivals]];
  }
  if (code === "undecodable") {
    return [
      `A byte on line ${number(line)} is no character in ${choice.encoding}.`,
      [
        ["Repair stray bytes and download", { ...choice, errors: "repair", fail_on: ["lost"] }],
        ["Replace them with � and download", { ...choice, errors: "replace" }],
      ],
    ];
  }
  if (lost) {
    return [
      `Bytes that are no character would be lost in ${counted(lost.count, "place")}, first on line ${number(lost.line)}.`,
      [["Save with � in their place", accepting(choice, "lost")], ...readings.slice(choice.encoding ? 0 : 1)],
    ];
  }
  if (code !== "has_note") return null;
  const asItIs = accepting(choice, "garbled");
  if (choice.ungarble || !canMend(verdict)) {
    return [
      `Garbled words have lost too much to be mended, first on line ${number(line)}. Export it again if you can.`,
      [["Save with those words as they are", asItIs]],
    ];
  }
  const { before, after } = changes.find((change) => change.after !== null);
  return [
    `It has garbled words, first on line ${number(line)}.`,
    [
      ["Mend them and download", { ...choice, ungarble: true }, after],
      ["Save without mending", asItIs, before],
    ],
  ];
}

/** A link that has expired may now lead to a sign-in page, where the verdict on show is of the file. */
async function refuseNewPage(seen, { text }) {
  if (isWebPage(seen) || startsAsHtml(startOf(seen))) return;
  if (startsAsHtml(await text.slice(0, 1024).text())) throw new api.Problem({ code: "now_a_page" });
}

export function download(input, choice) {
  const [options, seen, name] = [hints(), input.verdict, nameOf(input)];
  let verdict; // on the whole file
  const offer = ([label, next, passage]) =>
    button([label, passage && element("bdi", {}, visible(passage))], () => download(input, next));
  const tell = (isSaved, paragraphs, choices = []) =>
    tellOutcome(input, { isSaved, takesFocus: input === shown() }, paragraphs, choices.map(offer));

  async function task(control) {
    verdict = await explained(input, seen?.sample.complete ? input.reach : api.WHOLE, options, control);
    const padded = !choice.encoding && paddedEncoding(verdict);
    const output = await api.convert(input, { ...options, ...(padded ? forced(padded) : choice) }, control);
    if (input.url) await refuseNewPage(seen, output);
    const [text, saved] = [await unpadded(output), savedName(input)];
    control.signal.throwIfAborted();
    save(text, saved);
    const done = [
      ...account(verdict, choice, output),
      text !== output.text && "Left out the padding at its end.",
    ];
    const warnings = [ledToPage(input) && LED_TO_PAGE, ...doubts(verdict, choice, output)].filter(Boolean);
    const paragraphs = [
      element(
        "p",
        {},
        element("strong", {}, visible(`Saved ${saved}.`)),
        ` ${done.filter(Boolean).join(" ")}`,
      ),
      warnings.length > 0 && element("p", { class: "warning" }, `Warning: ${warnings.join(" ")}`),
    ];
    tell(true, paragraphs, contradiction(verdict, choice) ? [["Download the best text instead", BEST]] : []);
  }

  function onProblem(problem) {
    const [cause, choices] = (verdict?.kind === "text" && refusal(problem, verdict, choice)) || [
      problemText(problem),
    ];
    tell(false, element("p", {}, visible(`${name} was not saved. ${cause}`)), choices);
  }
  enqueue({ subject: input, choice, name, task, onProblem });
}
