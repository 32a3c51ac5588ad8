// The candidates side by side: their passages, and their character for each common byte.

import { button, element, hasBoxes, number, percent, scroller, section, visible } from "./dom.js";
import { forced } from "./download.js";

/** For each character of `text`, whether `other` reads it differently. */
function differences(text, other) {
  if (text.length === other.length) return text.map((character, index) => character !== other[index]);
  // A multi-byte reading is shorter, so the two are aligned on their longest common subsequence.
  const common = Array.from({ length: text.length + 1 }, () => new Uint16Array(other.length + 1));
  for (let i = text.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      common[i][j] =
        text[i] === other[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  let j = 0;
  return text.map((character, i) => {
    while (j < other.length && character !== other[j] && common[i][j + 1] > common[i + 1][j]) j++;
    if (character !== other[j]) return true;
    j++;
    return false;
  });
}

function marked(text, others) {
  const characters = [...text];
  const comparisons = others.map((other) => differences(characters, [...other]));
  // Whole runs are marked, so that scripts whose letters join still do.
  const runs = [];
  characters.forEach((character, index) => {
    const differs = comparisons.some((comparison) => comparison[index]);
    if (runs.at(-1)?.differs === differs) runs.at(-1).text += character;
    else runs.push({ differs, text: character });
  });
  return runs.map((run) => (run.differs ? element("mark", {}, visible(run.text)) : visible(run.text)));
}

function reading(preview, previews, download, isMixed) {
  const wins = preview === previews[0];
  const others = wins ? previews.slice(1) : previews.slice(0, 1);
  const passage = ({ line, text }, index) =>
    element(
      "li",
      {},
      element("span", { class: "line-number" }, number(line)),
      element(
        "bdi",
        {},
        marked(
          text,
          others.map((other) => other.passages[index].text),
        ),
      ),
    );
  return element(
    "article",
    { class: wins && !isMixed ? "reading winner" : "reading", "aria-label": preview.encoding },
    element(
      "header",
      {},
      element("h3", {}, preview.encoding),
      !isMixed && element("span", {}, percent(preview.confidence)),
    ),
    element(
      "ol",
      { class: previews[0].passages.some(({ text }) => hasBoxes(text)) && "art" },
      preview.passages.map(passage),
    ),
    button("Download this reading", () => download(forced(preview.encoding)), {
      "aria-label": `Download this reading, ${preview.encoding}`,
    }),
  );
}

/** `download` takes a choice. */
export function readingsSection({ parts, explanation: { previews } }, download) {
  const rivals = parts.length
    ? "What goes wrong if all of it is read in one encoding."
    : "The same bytes in each candidate, with the differences marked.";
  return section(
    "readings",
    "Readings",
    previews.length > 1 ? rivals : "No rival reading.",
    element(
      "div",
      { class: "readings" },
      previews.map((preview) => reading(preview, previews, download, parts.length > 0)),
    ),
  );
}

export function bytesSection({ bytes, previews }) {
  function characters({ encoding }, rank) {
    const cell = ({ characters }) => {
      const character = characters[encoding];
      if (character == null) return element("td", { class: "muted", title: "No character by itself" }, "–");
      const differs = rank > 0 && character !== characters[previews[0].encoding];
      return element("td", {}, element(differs ? "mark" : "span", {}, visible(character)));
    };
    return element("tr", { class: "characters" }, element("th", { scope: "row" }, encoding), bytes.map(cell));
  }
  const row = (name, tag, cellText) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      bytes.map((byte) => element(tag, {}, cellText(byte))),
    );
  return section(
    "bytes",
    "Bytes above 7F",
    "The commonest. A dash is no character by itself.",
    scroller(
      "Byte table",
      element(
        "table",
        {},
        element(
          "thead",
          {},
          row("Byte", "th", ({ byte }) => byte),
        ),
        element(
          "tbody",
          {},
          row("Count", "td", ({ count }) => number(count)),
          previews.map(characters),
        ),
      ),
    ),
  );
}
