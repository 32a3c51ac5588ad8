// The file as it is laid out: mark, lines, endings, the bytes of each character, and what trails.

import { codePoint, counted, element, number, scroller, section, visible } from "./dom.js";

const ENDINGS = { lf: "LF", crlf: "CR LF", cr: "CR" };
const CONTEXT_BYTES = 120; // either side of a far note's place; a multiple of every code unit

const chip = (text, kind = "") => element("span", { class: `chip ${kind}` }, text);

const row = (line, ...content) =>
  element(
    "li",
    { id: line && `line-${line}`, tabindex: line && -1 },
    element("span", { class: "line-number" }, line && number(line)),
    element("span", { class: "line-text" }, content),
  );

function lineRow({ number: line, text, truncated, ending, characters }) {
  const letters = [...text];
  const parts = [];
  let done = 0;
  for (const { column, character, bytes } of characters) {
    parts.push(
      visible(letters.slice(done, column - 1).join("")),
      element(
        "span",
        {
          class: "high",
          "data-bytes": bytes.replaceAll(" ", ""),
          title: `${codePoint(character)}, bytes ${bytes}`,
        },
        visible(character),
      ),
    );
    done = column;
  }
  return row(
    line,
    parts,
    visible(letters.slice(done).join("")),
    truncated && chip("…"),
    ending && chip(ENDINGS[ending], "ending"),
  );
}

/** Lines that notes point to past the listed ones, read from the file if the browser can decode it. */
export async function farLines({ notes, names, explanation, bom }, file) {
  const far = new Map();
  if (!file || !names?.whatwg) return far;
  const read = async (start, end) =>
    new TextDecoder(names.whatwg).decode(await file.slice(start, end).arrayBuffer()).split(/[\r\n]/);
  for (const { line, offset } of notes) {
    if (line > explanation.lines.length && offset != null) {
      const before = await read(Math.max(bom?.bytes ?? 0, offset - CONTEXT_BYTES), offset);
      const after = await read(offset, offset + CONTEXT_BYTES);
      far.set(line, [
        before.length === 1 && chip("…"),
        visible(before.at(-1) + after[0]),
        after.length === 1 && chip("…"),
      ]);
    }
  }
  return far;
}

function counts({ lines, characters, longest_line, line_endings }) {
  const endings = Object.entries(line_endings)
    .filter(([, count]) => count)
    .map(([kind, count]) => `${number(count)} × ${ENDINGS[kind]}`);
  return [
    counted(lines, "line"),
    counted(characters, "character"),
    `longest ${number(longest_line)}`,
    ...endings,
  ].join(" · ");
}

export function structureSection({ bom, text, notes, sample, explanation: { lines } }, far) {
  const noted = (code) => notes.find((note) => note.code === code);
  const padding = noted("zero_padding");
  const unlisted = text.lines - lines.length;
  const marker = (label) => row(null, chip(label, "marker"));
  return section(
    "structure",
    "Structure",
    counts(text),
    element(
      "label",
      { class: "toggle" },
      element("input", { id: "show-bytes", type: "checkbox", checked: "" }),
      " Show the bytes beyond ASCII",
    ),
    scroller(
      "Lines",
      element(
        "ol",
        { class: "lines" },
        bom &&
          marker(`${counted(bom.count, `${bom.encoding} byte order mark`)}, ${counted(bom.bytes, "byte")}`),
        lines.map(lineRow),
        unlisted > 0 && row(null, chip(`${counted(unlisted, "more line")} examined`)),
        [...far].sort(([a], [b]) => a - b).map(([line, content]) => row(line, content)),
        noted("eof_mark") && marker("End-of-file mark (Ctrl-Z)"),
        padding && marker(`Padding: ${counted(padding.count, "NUL")}`),
        !sample.complete && row(null, chip("The rest was not examined")),
      ),
    ),
  );
}
