// Turns what is dropped, chosen or typed into inputs.

import { nameInUrl } from "./names.js";
import { Input } from "./state.js";

export const ofFile = (file, name = file.webkitRelativePath || file.name) => new Input({ name, file });

export const ofUrl = (url) => new Input({ name: nameInUrl(url), url });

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
