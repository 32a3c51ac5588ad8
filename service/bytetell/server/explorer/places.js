// The very bytes that notes and parts point at.

const REACH = 4096; // bytes read on each side of a place; a multiple of every code unit
const NEIGHBOURS = 30; // characters shown on each side
const HEX_NEIGHBOURS = 8; // bytes, where the browser lacks the encoding
const LONGEST_CHARACTER = 4;

const hex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, "0")).join(" ");

/** How many bytes the character at the start of `bytes` has. */
function characterLength(bytes, label) {
  const decoder = new TextDecoder(label, { ignoreBOM: true });
  for (let length = 1; length < Math.min(bytes.length, LONGEST_CHARACTER); length++) {
    const text = [...decoder.decode(bytes.subarray(length - 1, length), { stream: true })];
    // A bad sequence shows only at the byte after it.
    if (text.length) return text.length > 1 || decoder.decode() ? length - 1 : length;
  }
  return Math.min(bytes.length, LONGEST_CHARACTER);
}

async function excerptOf(file, { offset, line }, label) {
  const read = async (start, end) => new Uint8Array(await file.slice(start, end).arrayBuffer());
  const [earlier, later] = await Promise.all([
    read(Math.max(offset - REACH, 0), offset),
    read(offset, offset + REACH),
  ]);
  if (!label) {
    const [before, after] = [earlier.slice(-HEX_NEIGHBOURS), later.slice(1, HEX_NEIGHBOURS + 1)].map(hex);
    return {
      offset,
      line,
      before: `… ${before} `,
      character: "",
      bytes: hex(later.slice(0, 1)),
      after: ` ${after} …`,
    };
  }
  const decode = (bytes) => new TextDecoder(label, { ignoreBOM: true }).decode(bytes);
  // Double-byte text can be read only from a byte that is never the second of a pair.
  const border = label.startsWith("UTF") ? 0 : earlier.findIndex((byte) => byte < 0x30);
  const before =
    border < 0
      ? ["…"]
      : [
          ...decode(earlier.subarray(border))
            .split(/[\r\n]/)
            .pop(),
        ];
  const length = characterLength(later, label) * (decode(later).startsWith("\r\n") ? 2 : 1);
  const character = decode(later.subarray(0, length));
  const after = /[\r\n]/.test(character) ? [] : [...decode(later.subarray(length)).split(/[\r\n]/)[0]];
  return {
    offset,
    line,
    before: (before.length > NEIGHBOURS ? "…" : "") + before.slice(-NEIGHBOURS).join(""),
    character,
    bytes: hex(later.subarray(0, length)),
    after: after.slice(0, NEIGHBOURS).join("") + (after.length > NEIGHBOURS ? "…" : ""),
  };
}

/** The service's excerpts, and from `file` those of the places whose bytes the service did not keep. */
export async function excerpts({ notes, parts, names, explanation }, file) {
  const found = new Map(explanation.excerpts.map((excerpt) => [excerpt.offset, excerpt]));
  const starts = parts.map(({ offset, lines }) => ({ offset, line: lines[0]?.[0] }));
  for (const place of file && names ? [...notes, ...starts] : []) {
    if (place.offset == null || !place.line || found.has(place.offset)) continue;
    const part = parts.find(({ lines }) =>
      lines.some(([first, last]) => first <= place.line && place.line <= last),
    );
    found.set(place.offset, await excerptOf(file, place, (part?.names ?? names).whatwg?.toUpperCase()));
  }
  // The listed lines show the rest already.
  const isWanted = ({ offset, line }) =>
    line > explanation.lines.length || notes.some((note) => note.offset === offset);
  return [...found.values()].filter(isWanted).sort((a, b) => a.offset - b.offset);
}
