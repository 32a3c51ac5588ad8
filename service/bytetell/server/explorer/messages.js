// What went wrong with looking, and what came of each download.

import { byId, element, keepingFocus, visible } from "./dom.js";

const outcomes = new Map(); // the message on each download's subject

/** The focus goes to the message's first choice, or else to the message, unless the user is typing. */
function present(box, takesFocus) {
  if (takesFocus && !document.activeElement.matches("#options input")) {
    (box.querySelector("button") ?? box).focus({ preventScroll: true });
  }
  box.scrollIntoView({ block: "nearest" });
}

export function complain(message) {
  byId("problem").replaceChildren(...visible(message));
  byId("problem").hidden = false;
  present(byId("problem"), true);
}

export const clearProblem = () => keepingFocus(() => (byId("problem").hidden = true));

export function clearOutcomes(subjects = [...outcomes.keys()]) {
  for (const subject of subjects) {
    keepingFocus(() => outcomes.get(subject)?.remove());
    outcomes.delete(subject);
  }
}

/** Each download has a message of its own, so that a later one cannot hide a refusal. */
export function tellOutcome(subject, { isSaved, takesFocus }, paragraphs, choices = []) {
  const box = element(
    "div",
    { class: `message ${isSaved ? "saved" : "problem"}`, role: isSaved ? "status" : "alert", tabindex: -1 },
    paragraphs,
    element("div", { class: "choices" }, choices),
  );
  clearOutcomes([subject]);
  outcomes.set(subject, box);
  byId("outcomes").append(box);
  present(box, takesFocus);
}
