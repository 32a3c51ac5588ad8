// Small files to try the page with.

/** Browsers only decode legacy code pages, so the table is turned round. */
function encode(text, label) {
  const table = new TextDecoder(label).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return Uint8Array.from(text, (character) => table.indexOf(character));
}

const example = (title, name, label, lines) => ({
  title,
  file: new File([encode(lines.map((line) => `${line}\r\n`).join(""), label)], name),
});

export const EXAMPLES = [
  example("a Czech bank export", "payments.csv", "windows-1250", [
    "date;payee;amount",
    "2024-03-01;Pekárna Dvořák;-145,00",
    "2024-03-02;Nájem garáže;-1200,00",
    "2024-03-05;Lékárna U Anděla;-389,50",
  ]),
  example("one accent in a table", "orders.csv", "windows-1252", [
    "id,town,total",
    "1,Odense,40",
    "2,Køge,15",
  ]),
  example("a Russian DOS listing", "tree.txt", "ibm866", [
    "C:.",
    "├───Отчёты",
    "│   └───Январь",
    "└───Письма",
  ]),
];
