// Code that reads a file in each runtime.
//
// A file has its `path`, bytetell's `options`, whether it `isPadded`, and its table's `separator`, `header` and
// `skipsLine`. A codec is the runtime's `name` for the encoding and the bytes to `skip` first. Without one, the
// code goes through bytetell.

const quoted = JSON.stringify; // valid in Python and Java alike
const shellQuoted = (text) => (/^[\w./=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
const doubleQuoted = (text) => `"${text.replace(/["$`\\]/g, "\\$&")}"`;
const sqlQuoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** The header's names if they are plain and distinct, and otherwise numbers. */
function createTable(header) {
  if (!header) return "-- my_table must exist, with a column for each field.";
  const names = header.map((name) => name.replaceAll('"', "").trim());
  const arePlain =
    new Set(names).size === names.length && names.every((name) => /^[\p{L}\p{N}_ ]{1,20}$/u.test(name));
  const columns = names.map((name, index) => `${arePlain ? `"${name}"` : `column_${index + 1}`} text`);
  return `CREATE TABLE my_table (${columns.join(", ")});`;
}

const command = ({ path, options }) => [
  "bytetell",
  "convert",
  ...Object.entries(options).map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`)),
  path.startsWith("-") ? `./${path}` : path,
];

function openText({ path, options }) {
  const keywords = Object.entries(options).map(
    ([name, value]) => `, ${name}=${value === true ? "True" : quoted(value)}`,
  );
  return `bytetell.open_text(${quoted(path)}, newline=""${keywords.join("")})`;
}

function pythonText(file, codec) {
  const path = quoted(file.path);
  let text = `${openText(file)}.read()`;
  if (codec?.skip) text = `open(${path}, "rb").read()[${codec.skip}:].decode("${codec.name}")`;
  else if (codec) text = `open(${path}, encoding="${codec.name}", newline="").read()`;
  return [!codec && "import bytetell", `text = ${text}${file.isPadded ? String.raw`.rstrip("\x1a\0")` : ""}`];
}

function pandas(file, codec) {
  const read = (source, rest = "") =>
    `table = pd.read_csv(${source}, sep=${quoted(file.separator)}${file.skipsLine ? ", skiprows=1" : ""}${rest})`;
  if (file.isPadded || codec?.skip) {
    return ["import io", "import pandas as pd", ...pythonText(file, codec), read("io.StringIO(text)")];
  }
  if (!codec) return ["import bytetell", "import pandas as pd", read(openText(file))];
  return ["import pandas as pd", read(quoted(file.path), `, encoding="${codec.name}"`)];
}

/** The commands of a pipeline that writes the text as UTF-8. */
function pipeline(file, codec) {
  const [input, iconv] = [`< ${shellQuoted(file.path)}`, `iconv -f ${codec?.name} -t UTF-8`];
  let reading = [command(file).map(shellQuoted).join(" ")];
  if (codec) reading = codec.skip ? [`tail -c +${codec.skip + 1} ${input}`, iconv] : [`${iconv} ${input}`];
  return file.isPadded ? [...reading, String.raw`tr -d '\032\000'`] : reading;
}

function javaText(file, codec) {
  const [path, charset] = [`Path.of(${quoted(file.path)})`, `Charset.forName("${codec?.name}")`];
  if (!codec) {
    return [
      `var command = new ProcessBuilder(${command(file)
        .map((word) => quoted(word))
        .join(", ")});`,
      "Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();",
      'String text = new String(process.getInputStream().readAllBytes(), "UTF-8");',
      'if (process.waitFor() != 0) throw new Exception("bytetell refused the file");',
    ];
  }
  if (!codec.skip) return [`String text = Files.readString(${path}, ${charset});`];
  return [
    `byte[] data = Files.readAllBytes(${path});`,
    `String text = new String(data, ${codec.skip}, data.length - ${codec.skip}, ${charset});`,
  ];
}

function java(file, codec) {
  const unpadding = file.isPadded && String.raw`text = text.replaceFirst("[\\x1A\\x00]+\\z", "");`;
  const statements = [...javaText(file, codec), unpadding, "System.out.print(text);"].filter(Boolean);
  return [
    ...(codec ? ["import java.nio.charset.Charset;", "import java.nio.file.*;"] : []),
    "class Read {",
    "    public static void main(String[] arguments) throws Exception {",
    ...statements.map((statement) => `        ${statement}`),
    "    }",
    "}",
  ];
}

function postgresql(file, codecFor) {
  const { separator, header } = file;
  const copy = (source, encoding) => [
    createTable(header),
    `\\copy my_table FROM ${source} WITH (FORMAT csv, HEADER, ` +
      `DELIMITER ${separator === "\t" ? "E'\\t'" : sqlQuoted(separator)}, ENCODING '${encoding}')`,
  ];
  const codec = codecFor("postgresql");
  // A mark is dropped with the header row.
  if (codec && !file.isPadded && !file.skipsLine) return copy(sqlQuoted(file.path), codec.name);
  const commands = [...pipeline(file, codecFor("iconv")), ...(file.skipsLine ? ["tail -n +2"] : [])];
  // Without pipefail, a failure to decode would load a part of the table and report success.
  const program =
    commands.length > 1 ? `bash -o pipefail -c ${doubleQuoted(commands.join(" | "))}` : commands[0];
  return copy(`PROGRAM ${sqlQuoted(program)}`, "UTF8");
}

/** Each gives its lines. `codecFor` takes a field of `names`, and gives that runtime's codec or null. */
export const RUNTIMES = {
  Python: (file, codecFor) => pythonText(file, codecFor("python")),
  pandas: (file, codecFor) => pandas(file, codecFor("python")),
  Shell: (file, codecFor) => [pipeline(file, codecFor("iconv")).join(" | ")],
  Java: (file, codecFor) => java(file, codecFor("java")),
  PostgreSQL: postgresql,
};
