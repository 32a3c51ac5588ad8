// Code that reads the file, with the name that each runtime needs.

import { button, element, section } from "./dom.js";
import { canMend } from "./download.js";
import { hints, PACKED_SUFFIX } from "./inputs.js";

const SEPARATORS = [",", ";", "\t", "|"];
// With one of these notes, a runtime's own decoder would fail or give wrong text.
const BEYOND_CODECS = [
  "mostly_utf8",
  "invalid_sequences",
  "unassigned_bytes",
  "cut_character",
  "vendor_characters",
];

const quoted = JSON.stringify; // valid in Python and Java alike
const shellQuoted = (text) => (/^[\w./=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
const sqlQuoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** The separator that splits most of the first lines as it does the header, and the header's fields. */
function tableOf(lines) {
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
  const [separator] = SEPARATORS.toSorted((a, b) => fit(b) - fit(a));
  return { separator, header: lines[0]?.truncated ? null : fields(separator)[0] };
}

/** The header's names if they are plain and distinct, and otherwise numbers. */
function createTable(header) {
  if (!header) return "-- my_table must exist, with a column for each field.";
  const names = header.map((name) => name.replaceAll('"', "").trim());
  const arePlain =
    new Set(names).size === names.length && names.every((name) => /^[\p{L}\p{N}_ ]{1,20}$/u.test(name));
  const columns = names.map((name, index) => `${arePlain ? `"${name}"` : `column_${index + 1}`} text`);
  return `CREATE TABLE my_table (${columns.join(", ")});`;
}

const javaProgram = (imports, statements) =>
  [
    ...imports.map((name) => `import ${name};`),
    "class Read {",
    "    public static void main(String[] arguments) throws Exception {",
    ...[...statements, "System.out.print(text);"].map((statement) => `        ${statement}`),
    "    }",
    "}",
  ].join("\n");

const command = ({ path, options }) => [
  "bytetell",
  "convert",
  ...Object.entries(options).map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`)),
  path.startsWith("-") ? `./${path}` : path,
];
const shellCommand = (file) => command(file).map(shellQuoted).join(" ");

function openText({ path, options }) {
  const keywords = Object.entries(options).map(
    ([name, value]) => `, ${name}=${value === true ? "True" : quoted(value)}`,
  );
  return `bytetell.open_text(${quoted(path)}, newline=""${keywords.join("")})`;
}

const copyFrom = (source, { separator, header }, encoding) =>
  `${createTable(header)}\n\\copy my_table FROM ${source} WITH (FORMAT csv, HEADER, ` +
  `DELIMITER ${separator === "\t" ? "E'\\t'" : `'${separator}'`}, ENCODING '${encoding}')`;

// Each has the field of `names` that it uses, code for that name and a count of bytes to skip, and code that
// goes through bytetell. A file has its `path`, `separator`, `header`, and bytetell's `options`.
const RUNTIMES = {
  Python: {
    field: "python",
    direct: ({ path }, name, skip) =>
      skip
        ? `text = open(${quoted(path)}, "rb").read()[${skip}:].decode("${name}")`
        : `text = open(${quoted(path)}, encoding="${name}", newline="").read()`,
    converted: (file) => `import bytetell\ntext = ${openText(file)}.read()`,
  },
  pandas: {
    field: "python",
    direct: ({ path, separator }, name, skip) =>
      "import pandas as pd\n" +
      (skip
        ? `with open(${quoted(path)}, "rb") as file:\n    file.seek(${skip})\n    table = pd.read_csv(file`
        : `table = pd.read_csv(${quoted(path)}`) +
      `, sep=${quoted(separator)}, encoding="${name}")`,
    converted: (file) =>
      `import bytetell\nimport pandas as pd\ntable = pd.read_csv(${openText(file)}, sep=${quoted(file.separator)})`,
  },
  Shell: {
    field: "iconv",
    direct: ({ path }, name, skip) =>
      skip
        ? `tail -c +${skip + 1} < ${shellQuoted(path)} | iconv -f ${name} -t UTF-8`
        : `iconv -f ${name} -t UTF-8 < ${shellQuoted(path)}`,
    converted: shellCommand,
  },
  Java: {
    field: "java",
    direct: ({ path }, name, skip) =>
      javaProgram(
        ["java.nio.charset.Charset", "java.nio.file.*"],
        skip
          ? [
              `byte[] data = Files.readAllBytes(Path.of(${quoted(path)}));`,
              `String text = new String(data, ${skip}, data.length - ${skip}, Charset.forName("${name}"));`,
            ]
          : [`String text = Files.readString(Path.of(${quoted(path)}), Charset.forName("${name}"));`],
      ),
    converted: (file) =>
      javaProgram(
        [],
        [
          `var command = new ProcessBuilder(${command(file)
            .map((word) => quoted(word))
            .join(", ")});`,
          "Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();",
          'String text = new String(process.getInputStream().readAllBytes(), "UTF-8");',
          'if (process.waitFor() != 0) throw new Exception("bytetell refused the file");',
        ],
      ),
  },
  PostgreSQL: {
    field: "postgresql",
    // A mark is dropped with the header row.
    direct: (file, name) => copyFrom(sqlQuoted(file.path), file, name),
    converted: (file) => copyFrom(`PROGRAM ${sqlQuoted(shellCommand(file))}`, file, "UTF8"),
  },
};

/** The name to pass, and the bytes to skip first: some names drop one mark, and none drops more. */
function nameAndSkip({ bom, names, encoding }, preview, field) {
  if (!bom && preview.encoding === encoding) return [names[field], 0];
  const plain = preview.names[field];
  const dropsMark = bom?.count === 1 && preview.encoding === encoding && names[field] !== plain;
  return dropsMark ? [names[field], 0] : [plain, bom?.bytes ?? 0];
}

/** What bytetell must be told to give this reading. Any option but `encoding` is beyond a codec. */
function optionsFor(verdict, preview, { name, outside, archive }) {
  const isBest = preview.encoding === verdict.encoding;
  const needsRepair =
    isBest && (verdict.parts.length > 0 || verdict.notes.some(({ code }) => BEYOND_CODECS.includes(code)));
  const options = {
    ...(needsRepair ? { errors: "repair", ...hints() } : { encoding: preview.encoding }),
    ungarble: isBest && canMend(verdict),
    unpack: Boolean(outside || (archive && PACKED_SUFFIX.test(name))),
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
  // A line break in a name would end a pasted command early.
  const path = input.name.replace(/[\p{Cc}\p{Cf}]/gu, "_");
  const file = { path, options: optionsFor(verdict, preview, input), ...tableOf(verdict.explanation.lines) };
  const isPlain = Object.keys(file.options).every((name) => name === "encoding");
  return Object.entries(RUNTIMES).map(([runtime, { field, direct, converted }]) => {
    const [name, skip] = nameAndSkip(verdict, preview, field);
    const code = element("code", {}, name && isPlain ? direct(file, name, skip) : converted(file));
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
  const { previews } = verdict.explanation;
  const list = element("div", {}, snippets(verdict, previews[0], input));
  const onchange = ({ target }) =>
    list.replaceChildren(...snippets(verdict, previews[target.selectedIndex], input));
  const remarks = [
    input.archive && "Unpack the archive first.",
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
