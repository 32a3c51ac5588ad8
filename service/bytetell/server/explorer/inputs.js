// Turns what is dropped, chosen or typed into inputs, and reads the options.

import { SAMPLE_REACH } from "./api.js";
import { byId } from "./dom.js";

export const PACKED_SUFFIX = /(?<=.)\.(gz|bz2|xz|zst)$/i;

export const ofFile = (file, name = file.webkitRelativePath || file.name) => ({
  name,
  file,
  reach: SAMPLE_REACH,
});

export function ofUrl(url) {
  const last = new URL(url).pathname.split("/").pop() || "index.html";
  // An escape that is not UTF-8 stays as it is.
  const name = last.replace(/(%[0-9a-f]{2})+/gi, (escapes) => {
    const text = new URLSearchParams(`name=${escapes}`).get("name");
    return text.includes("\ufffd") ? escapes : text;
  });
  return { name: name.replace(/[/\\]/g, "_"), url, reach: SAMPLE_REACH };
}

async function ofEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [ofFile(file, entry.fullPath.slice(1))];
  }
  // A folder gives its entries a batch at a time.
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    found.push(...(await Promise.all(batch.map(ofEntry))));
  }
  return found.flat();
}

/** The files of a drop, with those in its folders. Call it during the event: the items expire with it. */
export async function ofDrop({ items }) {
  const each = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? ofEntry(entry) : [ofFile(item.getAsFile())];
    });
  return (await Promise.all(each)).flat();
}

/** The name of the text that an input holds, without its folders and the suffix of its packing. */
export function innerName({ name, outside }) {
  const last = name.split("/").pop();
  return outside ? last.replace(PACKED_SUFFIX, "") : last;
}

/** What the user knows about the file, as the service's options. */
export function hints() {
  const fields = ["fallback", "language"].map((id) => [id, byId(id).value.trim()]);
  return Object.fromEntries(fields.filter(([, value]) => value));
}
