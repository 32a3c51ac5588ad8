// Saves a file as UTF-8. Text that is unsure or damaged is saved only when the user says so.
//
// A choice is the options of a conversion.

import * as api from "./api.js";
import { button, counted, element, listed, number, percent, visible } from "./dom.js";
import { hints, innerName } from "./inputs.js";
import { clearMessages, complain, saving, tell } from "./tasks.js";

export const SURE = 0.95; // the gate that the manual advises for pipelines

export const BEST = { errors: "repair", min_confidence: SURE, fail_on: ["lost", "garbled"] };
export const MENDED = { ...BEST, ungarble: true };
export const UNMENDED = { ...BEST, fail_on: ["lost"] };
export const forced = (encoding) => ({ encoding, errors: "strict" });

const accepting = (choice, code) => ({ ...choice, fail_on: choice.fail_on.filter((each) => each !== code) });
const noted = ({ notes }, code) => notes.find((note) => note.code === code);
const namesOf = (parts) => listed(parts.map(({ encoding }) => encoding));

/** A mixed file is as sure as its least sure part. */
export const isSure = (verdict) =>
  (verdict.parts.length ? verdict.parts : [verdict]).every(({ confidence }) => confidence >= SURE);

export const canMend = ({ explanation }) => explanation.changes.some(({ after }) => after !== null);

function save(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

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
    verdict.text.high_bytes > 0 && // a declaration that is still true may stay
    !notes.includes("stale_declaration");
  return [
    choice.encoding ? `Read it as ${encoding}, as you chose.` : `${read} (${percent(confidence)} sure).`,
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
  if (!encoding) return null;
  if (verdict.parts.length && errors !== "repair") {
    return `The whole file contradicts this: it has parts in ${namesOf(verdict.parts)}.`;
  }
  const agreeing = [verdict.encoding, ...verdict.equivalents];
  const chance = verdict.alternatives.find((rival) => rival.encoding === encoding)?.confidence ?? 0;
  if (agreeing.includes(encoding) || chance > 1 - SURE) return null;
  return `The whole file contradicts this: it reads as ${verdict.encoding}.`;
}

function doubts(verdict, choice, { confidence, lost, notes }) {
  return [
    contradiction(verdict, choice),
    confidence < SURE && "The text is unsure, so check it by eye.",
    lost > 0 && `The text is lost in ${counted(lost, "place")}, where it now has �.`,
    notes.includes("replacement_characters") && "It has � where an earlier program lost text.",
    noted(verdict, "garbled") && !choice.fail_on?.includes("garbled") && "It still has garbled words.",
    notes.includes("ebcdic_suspected") && "If its records hold packed numbers, those are now spoiled.",
    notes.includes("stale_declaration") &&
      "It still declares its old encoding, so tell its reader that it is UTF-8.",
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

/**
 * One download runs at a time. `examineAll` gives the explained verdict on the whole input, and `again`
 * starts another download of it with the choice that the user then makes.
 */
export async function download(input, choice, examineAll, again) {
  if (saving.running) return;
  clearMessages();
  const known = hints();
  let verdict;
  const offer = ([label, next, passage]) =>
    button([label, passage && element("bdi", {}, visible(passage))], () => again(next));

  async function task(control) {
    verdict = await examineAll(control);
    const output = await api.convert(input, { ...known, ...choice }, control);
    const name = innerName(input).replace(/(?<=.)(\.[^.]*)?$/, ".utf8$1");
    save(output.text, name);
    const done = account(verdict, choice, output).filter(Boolean).join(" ");
    const warnings = doubts(verdict, choice, output).filter(Boolean).join(" ");
    tell(
      "saved",
      [
        element("p", {}, element("strong", {}, "Saved ", visible(name), "."), ` ${done}`),
        warnings && element("p", { class: "warning" }, `Warning: ${warnings}`),
      ],
      contradiction(verdict, choice) ? [offer(["Download the best text instead", BEST])] : [],
    );
  }

  await saving.run(`Downloading ${input.name}`, task, (problem) => {
    const found = verdict?.kind === "text" && refusal(problem, verdict, choice);
    if (found) complain(`${input.name} was not saved. ${found[0]}`, found[1].map(offer));
    return Boolean(found);
  });
}
