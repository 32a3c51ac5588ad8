// A conversion's text on its way to the user's disk.

import { element } from "./dom.js";

const PADDING = [0x00, 0x1a]; // NUL and Ctrl-Z
const STEP = 65536;

export function save(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The text without the padding at its end, which spreadsheets and databases take for a last row. */
export async function unpadded({ text, notes }) {
  if (!notes.includes("zero_padding") && !notes.includes("eof_mark")) return text;
  for (let end = text.size; end > 0; end -= STEP) {
    const start = Math.max(0, end - STEP);
    const bytes = new Uint8Array(await text.slice(start, end).arrayBuffer());
    const last = bytes.findLastIndex((byte) => !PADDING.includes(byte));
    if (last >= 0) return text.slice(0, start + last + 1, text.type);
  }
  return text.slice(0, 0, text.type);
}
