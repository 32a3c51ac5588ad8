// What a verdict says that a file is. The result, the tables and the downloads all go by these.

export const SURE = 0.95; // the gate that the manual advises for pipelines

const EXPORT_TABLE = "Open it and save it as “CSV UTF-8” to get text.";
const EXPORT_TEXT = "Open it and save it as plain text.";
// By a part of the media type: what the file is, and how to get text from it.
const DOCUMENTS = [
  [/spreadsheetml|ms-excel/, "Excel workbook", EXPORT_TABLE],
  [/opendocument\.spreadsheet/, "OpenDocument spreadsheet", EXPORT_TABLE],
  [/wordprocessingml|ms-?word/, "Word document", EXPORT_TEXT],
  [/opendocument\.text/, "OpenDocument text", EXPORT_TEXT],
  [/presentation|powerpoint/, "Presentation", "Open it and export its text."],
  [/pdf/, "PDF document", "Open it and copy or export its text."],
];

export const noted = ({ notes }, code) => notes.find((note) => note.code === code);

/** A mixed file is as sure as its least sure part. */
export const isSure = (verdict) =>
  (verdict.parts.length ? verdict.parts : [verdict]).every(({ confidence }) => confidence >= SURE);

export const canMend = ({ explanation }) => explanation.changes.some(({ after }) => after !== null);

export const documentOf = ({ media_type }) =>
  DOCUMENTS.find(([pattern]) => pattern.test(media_type ?? "")) ?? [];

export const isArchive = (verdict) => ["zip", "tar"].includes(verdict.format) && !documentOf(verdict).length;

export const isPadded = (verdict) => Boolean(noted(verdict, "zero_padding") ?? noted(verdict, "eof_mark"));

/** Text that is mostly padding counts as binary. This is the encoding that its note names, if it is such. */
export const paddedEncoding = (verdict) =>
  verdict.kind === "binary"
    ? noted(verdict, "zero_padding")?.message.match(/text in ([\w-]+)/)?.[1]
    : undefined;

export const startOf = ({ explanation }) => explanation.lines.map(({ text }) => text).join("\n");

export const startsAsHtml = (text) =>
  /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|meta|script)\b/i.test(text);

/** Whether a URL gave a page to look at. Scripts often send a table as `text/html`, so the text decides. */
export function isWebPage(verdict) {
  const { source } = verdict;
  if (!source || source.filename) return false;
  const text = startOf(verdict);
  return startsAsHtml(text) || (/html/i.test(source.content_type ?? "") && /^\s*</.test(text));
}

export function title(verdict) {
  if (verdict.parts.length) return verdict.parts.map(({ encoding }) => encoding).join(" + ");
  if (verdict.kind !== "binary") return verdict.encoding ?? "Empty";
  if (paddedEncoding(verdict)) return "Padded text";
  return documentOf(verdict)[1] ?? `Binary${verdict.format ? ` (${verdict.format})` : ""}`;
}
