// Connects the page's controls. Start here.

import * as api from "./api.js";
import { button, byId } from "./dom.js";
import { applyHints, take } from "./examine.js";
import { EXAMPLES } from "./examples.js";
import { ofDrop, ofFile, ofUrl } from "./inputs.js";
import { complain } from "./messages.js";
import { changes } from "./state.js";
import { useToken } from "./tasks.js";
import { draw } from "./view.js";

changes.addEventListener("change", draw);

function onSubmit(form, act) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

for (const [opener, chooser] of [
  ["pick", "file"],
  ["pick-folder", "folder"],
]) {
  byId(opener).addEventListener("click", () => byId(chooser).click());
  byId(chooser).addEventListener("change", ({ target }) => {
    take(Array.from(target.files, (file) => ofFile(file)));
    target.value = ""; // so that the same file can be chosen again
  });
}
onSubmit("url-form", () => take([ofUrl(byId("url").value.trim())]));
onSubmit("token-form", () => useToken(byId("token").value.trim()));

// Pressing a button takes the focus from a field, and so changes it. The page must hold still until the click.
let isPressed = false;
addEventListener("mousedown", () => (isPressed = true), true);
addEventListener("mouseup", () =>
  setTimeout(() => {
    isPressed = false;
    if (!byId("options").contains(document.activeElement)) applyHints();
  }),
);
addEventListener("keydown", () => (isPressed = false), true);
byId("options").addEventListener("change", () => isPressed || applyHints());
byId("one-sender").addEventListener("change", applyHints); // its own click is over by now

byId("fallback").addEventListener("focus", async () => {
  if (byId("encodings").children.length) return;
  const names = await api.encodings().catch(() => []); // only suggestions, so a failure can wait for the verdict
  byId("encodings").replaceChildren(...names.map((name) => new Option(name)));
});
byId("examples").append(...EXAMPLES.map(({ label, file }) => button(label, () => take([ofFile(file)]))));

function onFileDrag(type, act) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover" || Boolean(event.relatedTarget));
    act?.(event.dataTransfer);
  });
}

onFileDrag("dragover");
onFileDrag("dragleave");
onFileDrag("drop", (dropped) =>
  ofDrop(dropped).then(take, () => complain("That folder cannot be read. Drop its files instead.")),
);
