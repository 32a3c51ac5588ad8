// The file as it is laid out: mark, lines, endings, the bytes of each character, and what trails.

import { codePoint, counted, element, hasBoxes, number, scroller, section, visible } from "./dom.js";
import { colourOf } from "./mending.js";

const ENDINGS = { lf: "LF", crlf: "CR LF", cr: "CR" };
const ENDING_CHARACTERS = { "\n": "LF", "\r\n": "CR LF", "\r": "CR" };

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

/** One character, marked and in hex, among its neighbours. */
function placeRow({ offset, line, before, character, bytes, after }) {
  const shown = ENDING_CHARACTERS[character] ?? visible(character);
  return element(
    "li",
    { id: `byte-${offset}`, tabindex: -1 },
    element("span", { class: "place" }, `line ${number(line)}, byte ${number(offset)}`),
    element(
      "span",
      { class: "excerpt" },
      element("bdi", {}, visible(before)),
      element("mark", {}, element("bdi", {}, shown), element("code", {}, bytes || "end of file")),
      element("bdi", {}, visible(after)),
    ),
  );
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

/** `places` are the excerpts that links lead to. */
export function structureSection({ bom, text, parts, sample, explanation: { lines, padding } }, places) {
  const marker = (label) => chip(label, "marker");
  const rows = lines.map(lineRow);
  rows.forEach((item, index) => {
    const holds = ([first, last]) => first <= index + 1 && index + 1 <= last;
    const owners = parts.filter((part) => part.lines.some(holds));
    if (owners.length === 1) item.className = colourOf(parts.indexOf(owners[0]));
  });
  const unlisted = (text?.lines ?? 0) - lines.length;
  const trailing = padding.map(({ byte, count }) =>
    marker(
      byte === "1A"
        ? `${count > 1 ? `${number(count)} × ` : ""}End-of-file mark (Ctrl-Z)`
        : `Padding: ${counted(count, "NUL")}`,
    ),
  );
  // Padding that follows no line ending stands on the last line.
  const isOpen = unlisted <= 0 && lines.at(-1)?.ending === null;
  if (isOpen) rows.at(-1).lastChild.append(...trailing);
  return section(
    "structure",
    "Structure",
    text && counts(text),
    element(
      "label",
      { class: "toggle" },
      // The bytes would push the lines of a drawing apart.
      element("input", {
        id: "show-bytes",
        type: "checkbox",
        checked: !lines.some((line) => hasBoxes(line.text)) && "",
      }),
      " Show the bytes beyond ASCII",
    ),
    scroller(
      "Lines",
      element(
        "ol",
        { class: "lines" },
        bom &&
          row(
            null,
            marker(`${counted(bom.count, `${bom.encoding} byte order mark`)}, ${counted(bom.bytes, "byte")}`),
          ),
        rows,
        unlisted > 0 && row(null, chip(`${counted(unlisted, "more line")} examined`)),
        !isOpen && trailing.length > 0 && row(null, trailing),
        !sample.complete && row(null, chip("The rest was not examined")),
      ),
    ),
    places.length > 0 && element("ol", { class: "places", "aria-label": "Places" }, places.map(placeRow)),
  );
}
