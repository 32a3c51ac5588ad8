// Reads "name hex" lines, and prints each one's text as hex of UTF-8, or "-" for an unknown name.
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const [name, hex] = line.split(" ");
  try {
    const decoder = new TextDecoder(name);
    // Streaming avoids a shortcut in some Node releases that reads windows-1252 as ISO-8859-1.
    const text = decoder.decode(Buffer.from(hex, "hex"), { stream: true }) + decoder.decode();
    console.log(Buffer.from(text).toString("hex"));
  } catch {
    console.log("-");
  }
}
