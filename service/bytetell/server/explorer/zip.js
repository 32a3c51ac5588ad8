// Writes a zip of stored files. A browser lets a page save only one file for a click.

import { Problem } from "./api.js";

const VERSION = 20;
const UTF8_NAMES = 0x800;
// Past these a zip needs its 64-bit extension.
const MOST_FILES = 0xfffe;
const MOST_BYTES = 0xfffffffe;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

async function crc32(blob) {
  const reader = blob.stream().getReader();
  let crc = -1;
  for (let chunk; (chunk = (await reader.read()).value);) {
    for (const byte of chunk) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ byte) & 0xff];
  }
  return ~crc;
}

const u16 = (value) => [value & 0xff, (value >>> 8) & 0xff];
const u32 = (value) => [...u16(value), ...u16(value >>> 16)];
const record = (signature, ...fields) => new Blob([signature, Uint8Array.from(fields.flat(Infinity))]);

const dosTime = (date) => [
  u16((date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1)),
  u16(((date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate()),
];

/** `files` is a Map of paths to Blobs. */
export async function zip(files) {
  const [body, directory, time] = [[], [], dosTime(new Date())];
  let offset = 0;
  for (const [path, blob] of files) {
    const name = [...new TextEncoder().encode(path)];
    const [method, extraLength, commentLength, disk] = Array(4).fill(u16(0));
    const attributes = [u16(0), u32(0)];
    const sizes = [u32(blob.size), u32(blob.size), u16(name.length), extraLength];
    const shared = [u16(VERSION), u16(UTF8_NAMES), method, time, u32(await crc32(blob)), sizes];
    const header = record("PK\x03\x04", shared, name);
    body.push(header, blob);
    directory.push(
      record("PK\x01\x02", u16(VERSION), shared, commentLength, disk, attributes, u32(offset), name),
    );
    offset += header.size + blob.size;
  }
  if (files.size > MOST_FILES || offset > MOST_BYTES) throw new Problem({ code: "zip_too_large" });
  const listing = new Blob(directory);
  const end = record(
    "PK\x05\x06",
    u32(0),
    u16(files.size),
    u16(files.size),
    u32(listing.size),
    u32(offset),
    u16(0),
  );
  return new Blob([...body, listing, end], { type: "application/zip" });
}
