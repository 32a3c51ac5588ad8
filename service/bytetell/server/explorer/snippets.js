// Code that reads the file, with the name that each runtime needs.

import { button, element, section } from "./dom.js";

const quoted = JSON.stringify; // valid in Python and Java alike
const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const sqlQuoted = (text) => `'${text.replaceAll("'", "''")}'`;

// Each has the field of `names` that it uses, and code for a path, a name, and a count of bytes to skip.
const RUNTIMES = {
  Python: [
    "python",
    (path, name, skip) =>
      skip
        ? `text = open(${quoted(path)}, "rb").read()[${skip}:].decode("${name}")`
        : `text = open(${quoted(path)}, encoding="${name}", newline="").read()`,
  ],
  pandas: [
    "python",
    (path, name, skip) =>
      skip
        ? `with open(${quoted(path)}, "rb") as file:\n    file.seek(${skip})\n    table = pd.read_csv(file, encoding="${name}")`
        : `table = pd.read_csv(${quoted(path)}, encoding="${name}")`,
  ],
  iconv: [
    "iconv",
    (path, name, skip) =>
      skip
        ? `tail -c +${skip + 1} < ${shellQuoted(path)} | iconv -f ${name} -t UTF-8`
        : `iconv -f ${name} -t UTF-8 < ${shellQuoted(path)}`,
  ],
  Java: [
    "java",
    (path, name, skip) =>
      skip
        ? `byte[] data = Files.readAllBytes(Path.of(${quoted(path)}));\n` +
          `String text = new String(data, ${skip}, data.length - ${skip}, Charset.forName("${name}"));`
        : `String text = Files.readString(Path.of(${quoted(path)}), Charset.forName("${name}"));`,
  ],
  // A mark is dropped with the header row.
  PostgreSQL: [
    "postgresql",
    (path, name) => `\\copy my_table FROM ${sqlQuoted(path)} WITH (FORMAT csv, HEADER, ENCODING '${name}')`,
  ],
};

/** The name to pass, and the bytes to skip first: some names drop one mark, and none drops more. */
function nameAndSkip({ bom, names, encoding }, preview, field) {
  const plain = preview.names[field];
  const dropsMark = bom?.count === 1 && preview.encoding === encoding && names[field] !== plain;
  return dropsMark ? [names[field], 0] : [plain, bom?.bytes ?? 0];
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

function snippets(verdict, preview, path) {
  return Object.entries(RUNTIMES).map(([runtime, [field, write]]) => {
    const [name, skip] = nameAndSkip(verdict, preview, field);
    const code = name && element("code", {}, write(path, name, skip));
    return element(
      "div",
      { class: "snippet", "data-runtime": runtime },
      element("h3", {}, runtime),
      code
        ? element("pre", {}, code)
        : element(
            "p",
            { class: "muted" },
            `Cannot read ${preview.encoding}. Convert the file to UTF-8 first.`,
          ),
      code &&
        button("Copy", (event) => copy(code, event.target), { "aria-label": `Copy the ${runtime} code` }),
    );
  });
}

export function snippetsSection(verdict, fileName) {
  const { previews } = verdict.explanation;
  // A line break in a name would end a pasted command early.
  const path = fileName.replace(/[\p{Cc}\p{Cf}]/gu, "_");
  const list = element("div", {}, snippets(verdict, previews[0], path));
  const onchange = ({ target }) =>
    list.replaceChildren(...snippets(verdict, previews[target.selectedIndex], path));
  return section(
    "snippets",
    "Read it in your code",
    null,
    previews.length > 1 &&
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
