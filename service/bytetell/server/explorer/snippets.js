// Code that reads the file, with the name that each runtime needs.

import { canMend, isPadded, paddedEncoding } from "./content.js";
import { button, element, section } from "./dom.js";
import { nameOf } from "./names.js";
import { RUNTIMES } from "./runtimes.js";

const SEPARATORS = [",", ";", "\t", "|"];
// With one of these notes, a runtime's own decoder would fail or give wrong text.
const BEYOND_CODECS = [
  "mostly_utf8",
  "invalid_sequences",
  "unassigned_bytes",
  "cut_character",
  "vendor_characters",
];

// A line break in a name would end a pasted command early.
const pastable = (name) => name.replace(/[\p{Cc}\p{Cf}]/gu, "_");

/** The separator that splits most of the first lines as it does the header, and the header's fields. */
function tableOf(all) {
  // Excel's own first line names the separator, and is no part of the table.
  const named = all[0]?.text.match(/^"?sep=([\t -~])"?[,;\t]*$/i)?.[1];
  const lines = all.slice(named ? 1 : 0);
  const fields = (separator) =>
    lines
      .filter(({ text }) => text)
      .slice(0, 20)
      .map(({ text }) =>
        text.replace(/"[^"]*"/g, (field) => field.replaceAll(separator, " ")).split(separator),
      );
  function fit(separator) {
    const [header = [], ...rows] = fields(separator);
    return header.length > 1
      ? rows.filter((row) => row.length === header.length).length + 1 - 1 / header.length
      : 0;
  }
  const separator = named ?? SEPARATORS.toSorted((a, b) => fit(b) - fit(a))[0];
  return { separator, skipsLine: Boolean(named), header: lines[0]?.truncated ? null : fields(separator)[0] };
}

/** The name to pass, and the bytes to skip first: some names drop one mark, and none drops more. */
function codecOf({ bom, names, encoding }, preview, field) {
  const plain = preview.names[field];
  const isBest = preview.encoding === encoding;
  const dropsMarks = isBest && (!bom || (bom.count === 1 && names[field] !== plain));
  const codec = dropsMarks ? { name: names[field], skip: 0 } : { name: plain, skip: bom?.bytes ?? 0 };
  return codec.name ? codec : null;
}

/** What bytetell must be told to give this reading. Any option but `encoding` is beyond a codec. */
function optionsFor(verdict, preview, { name, archive, packing, answer }) {
  const isBest = preview.encoding === verdict.encoding;
  const needsRepair =
    isBest && (verdict.parts.length > 0 || verdict.notes.some(({ code }) => BEYOND_CODECS.includes(code)));
  const options = {
    ...(needsRepair ? { errors: "repair", ...answer.hints } : { encoding: preview.encoding }),
    ungarble: isBest && canMend(verdict),
    member: archive && pastable(name),
    // A member may be packed too, or lie in an inner archive.
    unpack: Boolean(packing || archive),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value));
}

async function copy(code, control) {
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    control.textContent = "Copied";
  } catch {
    // The clipboard API is closed to pages served over plain HTTP.
    control.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  control.addEventListener("blur", () => (control.textContent = "Copy"), { once: true });
}

function snippets(verdict, preview, input) {
  const path = pastable(nameOf(input.archive ?? input));
  const options = optionsFor(verdict, preview, input);
  const file = { path, options, isPadded: isPadded(verdict), ...tableOf(verdict.explanation.lines) };
  // Padding that was added byte by byte may leave UTF-16 or UTF-32 with a part of a unit.
  const mayBeUneven = file.isPadded && /^UTF-(16|32)/.test(preview.encoding);
  const isPlain = !mayBeUneven && Object.keys(options).every((name) => name === "encoding");
  const codecFor = (field) => (isPlain ? codecOf(verdict, preview, field) : null);
  return Object.entries(RUNTIMES).map(([runtime, linesFor]) => {
    const code = element("code", {}, linesFor(file, codecFor).filter(Boolean).join("\n"));
    return element(
      "div",
      { class: "snippet", "data-runtime": runtime },
      element("h3", {}, runtime),
      element("pre", {}, code),
      button("Copy", (event) => copy(code, event.target), { "aria-label": `Copy the ${runtime} code` }),
    );
  });
}

export function snippetsSection(verdict, input) {
  const padded = paddedEncoding(verdict);
  const previews = padded ? [{ encoding: padded, names: {} }] : verdict.explanation.previews;
  const list = element("div", {}, snippets(verdict, previews[0], input));
  const onchange = ({ target }) =>
    list.replaceChildren(...snippets(verdict, previews[target.selectedIndex], input));
  const remarks = [
    input.url && "Save the file first.",
    !verdict.sample.complete && "This code rests on the first 64 KB alone.",
    "Where a runtime cannot read the file by itself, the code uses bytetell.",
  ];
  return section(
    "snippets",
    "Read it in your code",
    remarks.filter(Boolean).join(" "),
    previews.length > 1 &&
      !verdict.parts.length &&
      element(
        "label",
        { class: "toggle" },
        "Read as ",
        element(
          "select",
          { onchange },
          previews.map(({ encoding }) => element("option", {}, encoding)),
        ),
      ),
    list,
  );
}
