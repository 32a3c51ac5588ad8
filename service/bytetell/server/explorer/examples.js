// Small files to try the page with.

/** Browsers only decode legacy code pages, so the table is turned round. */
function encode(encoding, lines) {
  const text = lines.map((line) => `${line}\r\n`).join("");
  if (encoding === "utf-8") return text;
  const table = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return Uint8Array.from(text, (character) => table.indexOf(character));
}

/** `parts` has the lines of each encoding. */
const example = (label, name, parts) => ({
  label,
  file: new File(
    Object.entries(parts).map(([encoding, lines]) => encode(encoding, lines)),
    name,
  ),
});

export const EXAMPLES = [
  example("a Czech bank export", "payments.csv", {
    "windows-1250": [
      "date;payee;amount",
      "2024-03-01;Pekárna Dvořák;-145,00",
      "2024-03-02;Nájem garáže;-1200,00",
      "2024-03-05;Lékárna U Anděla;-389,50",
    ],
  }),
  example("one accent in a table", "orders.csv", {
    "windows-1252": ["id,town,total", "1,Odense,40", "2,Køge,15"],
  }),
  example("a Russian DOS listing", "tree.txt", {
    ibm866: ["Структура папок", "C:.", "├───Отчёты", "│   └───Январь", "└───Письма"],
  }),
  example("two exports joined", "customers.csv", {
    "windows-1252": ["name;town", "Jürgen Müller;Köln", "Björn Schäfer;Düsseldorf", "Käthe Weiß;Nürnberg"],
    "utf-8": ["Agnieszka Wałęsa;Gdańsk", "Иван Петров;Москва"],
  }),
  example("garbled names", "members.csv", {
    "utf-8": ["name,town", "JÃ¼rgen MÃ¼ller,KÃ¶ln", "FranÃ§oise LefÃ¨vre,OrlÃ©ans", "José Muñoz,Málaga"],
  }),
];
