// Takes the input, asks the service, and puts the answer on the page.

import * as api from "./api.js";
import { button, byId, counted, element, percent, visible } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { bytesSection, readingsSection } from "./readings.js";
import { snippetsSection } from "./snippets.js";
import { farLines, structureSection } from "./structure.js";
import { reasonsSection, verdictSection } from "./summary.js";

let input = null; // { name, file } or { name, url }
let running = new AbortController();

function chosenOptions() {
  const options = {
    scan: byId("full").checked && "full",
    unpack: byId("unpack").checked,
    fallback: byId("fallback").value.trim(),
    language: byId("language").value.trim(),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value));
}

function announce(message) {
  byId("status").replaceChildren(element("span", {}, visible(message)));
}

function complain(message, ...remedies) {
  announce("");
  byId("problem").replaceChildren(element("p", {}, visible(message)), ...remedies);
  byId("problem").hidden = false;
  byId("problem").scrollIntoView({ block: "nearest" });
}

/** Runs one task at a time: a new one cancels the last, whose answer would be stale. */
async function run(doing, task, remediesFor = () => []) {
  running.abort();
  const { signal } = (running = new AbortController());
  byId("problem").hidden = true;
  announce(`${doing}…`);
  try {
    const done = await task({
      signal,
      onProgress: (sent) => sent < 1 && announce(`${doing}… ${percent(sent)} sent`),
    });
    if (!signal.aborted) announce(done);
  } catch (error) {
    if (signal.aborted) return;
    if (error.code !== "unauthorized") return complain(error.message, ...remediesFor(error));
    complain(api.credentials.token ? "The service refused this token." : "This service needs a token.");
    byId("token-form").hidden = false;
    byId("token").focus();
  }
}

function retryWith(option) {
  byId(option).checked = true;
  byId(option).focus();
  examine(input);
}

function save(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function download(shown, encoding, errors = "strict") {
  const { file, name, unpack, bom } = shown;
  // The service drops only the chosen encoding's own marks.
  const body = bom && bom.encoding !== encoding && !unpack ? file.slice(bom.bytes) : file;
  const target = name.replace(/(?<=.)(\.[^.]*)?$/, ".utf8$1");
  const task = async (control) => {
    const { text, replaced } = await api.convert(body, { encoding, errors, unpack }, control);
    save(text, target);
    const mended = replaced
      ? `, with ${counted(replaced, "byte")} ${errors === "repair" ? "repaired" : "replaced"}`
      : "";
    return `Saved ${target}, read as ${encoding}${mended}.`;
  };
  run(`Converting from ${encoding}`, task, ({ code }) =>
    code === "undecodable"
      ? [
          button("Repair stray bytes and download", () => download(shown, encoding, "repair")),
          button("Replace them with � and download", () => download(shown, encoding, "replace")),
        ]
      : [],
  );
}

function sections(verdict, { file, name: givenName }, unpack, far) {
  const { explanation, bom } = verdict;
  const name = unpack ? givenName.replace(/\.(gz|bz2|xz)$/i, "") : givenName;
  const anchorOf = (line) => {
    if (far.has(line) || explanation.lines.some(({ number }) => number === line)) return `line-${line}`;
    return explanation.previews[0]?.passages.some((passage) => passage.line === line) && `passage-${line}`;
  };
  const summary = [verdictSection(verdict, givenName, retryWith), reasonsSection(verdict, anchorOf)];
  if (verdict.kind !== "text") return summary;
  return [
    ...summary,
    readingsSection(explanation, file && ((encoding) => download({ file, name, unpack, bom }, encoding))),
    ...(explanation.bytes.length ? [bytesSection(explanation)] : []),
    structureSection(verdict, far),
    snippetsSection(verdict, name),
  ];
}

function examine(given) {
  if (!given) return;
  input = given;
  byId("welcome").hidden = byId("result").hidden = true;
  run(`Examining ${given.name}`, async (control) => {
    const options = chosenOptions();
    const verdict = await api.detect(given, options, control);
    const far = await farLines(verdict, !options.unpack && given.file);
    control.signal.throwIfAborted();
    byId("result").replaceChildren(...sections(verdict, given, Boolean(options.unpack), far));
    byId("result").hidden = false;
    return `${given.name}: ${verdict.encoding ?? verdict.kind}.`;
  });
}

const examineFile = (file) => file && examine({ name: file.name, file });

function onSubmit(form, act) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

byId("pick").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  examineFile(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
});
onSubmit("url-form", () => {
  const url = byId("url").value.trim();
  examine({ name: new URL(url).pathname.split("/").pop() || "index.html", url });
});
onSubmit("token-form", () => {
  api.credentials.token = byId("token").value.trim();
  examine(input);
});
byId("options").addEventListener("change", () => examine(input));
byId("fallback").addEventListener("focus", async () => {
  if (byId("encodings").children.length) return;
  const names = await api.encodings().catch(() => []); // only suggestions, so a failure can wait for the verdict
  byId("encodings").replaceChildren(...names.map((value) => element("option", { value })));
});
byId("examples").append(...EXAMPLES.map(({ title, file }) => button(title, () => examineFile(file))));

function onFileDrag(type, act) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover" || Boolean(event.relatedTarget));
    act?.(event.dataTransfer.files);
  });
}

onFileDrag("dragover");
onFileDrag("dragleave");
onFileDrag("drop", (files) =>
  files.length > 1 ? complain("Drop one file at a time.") : examineFile(files[0]),
);
