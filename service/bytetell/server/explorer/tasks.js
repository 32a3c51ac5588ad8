// Work that takes a while: its progress, Cancel, what came of it, and the token that it may need.

import * as api from "./api.js";
import { button, byId, element, percent, visible } from "./dom.js";
import { problemText } from "./wording.js";

const NEEDS_TOKEN = "This service needs a token. Ask whoever runs it, and enter it above.";
const REFUSED_TOKEN = "The service refused this token. Enter another.";

let awaitingToken = null; // the work that goes on once there is one

export function clearMessages() {
  byId("problem").hidden = byId("saved").hidden = true;
}

/** Shows a message in the box `id`, and moves the focus to its first choice, or else to the message. */
export function tell(id, paragraphs, choices = []) {
  const box = byId(id);
  clearMessages();
  box.replaceChildren(...paragraphs, element("div", { class: "choices" }, choices));
  box.hidden = false;
  (choices[0] ?? box).focus({ preventScroll: true });
  box.scrollIntoView({ block: "nearest" });
}

export const complain = (message, choices) => tell("problem", [element("p", {}, visible(message))], choices);

function askForToken(message) {
  complain(message);
  byId("token-accepted").hidden = true;
  byId("token-form").hidden = false;
  byId("token").select();
}

/** A line of the status bar, with one task at a time: a new one cancels the last. */
class Lane {
  running = null;

  constructor(id) {
    this.line = byId(id);
  }

  announce(message, ...controls) {
    this.line.replaceChildren(element("span", {}, visible(message)), ...controls);
    this.line.classList.toggle("busy", controls.length > 0);
  }

  cancel() {
    this.running?.abort();
    this.running = null;
    this.announce("");
  }

  /** `task` returns what to announce. `onRefusal` returns true for a problem that it has dealt with. */
  async run(doing, task, onRefusal) {
    this.cancel();
    const { signal } = (this.running = new AbortController());
    const cancel = () => {
      this.cancel();
      this.announce(`Cancelled: ${doing}.`);
    };
    this.announce(`${doing}…`, button("Cancel", cancel));
    const progress = this.line.firstChild;
    const onProgress = (share) =>
      progress.replaceChildren(...visible(`${doing}… ${share < 1 ? percent(share) : ""}`));
    try {
      const done = await task({ signal, onProgress });
      if (signal.aborted) return;
      this.running = null;
      this.announce(done ?? "");
    } catch (problem) {
      if (signal.aborted) return;
      this.cancel();
      if (problem.code === "unauthorized") {
        awaitingToken = () => this.run(doing, task, onRefusal);
        askForToken(api.credentials.token ? REFUSED_TOKEN : NEEDS_TOKEN);
      } else if (!onRefusal?.(problem)) {
        complain(problemText(problem));
      }
    }
  }
}

// Apart, so that looking at something else never cancels a download.
export const looking = new Lane("looking");
export const saving = new Lane("saving");

export async function useToken(token) {
  const stray = token.match(/[^!-~]/u);
  if (stray) {
    return askForToken(`A token cannot hold “${stray[0]}”. Paste it without quotes, spaces or accents.`);
  }
  api.credentials.token = token;
  try {
    await api.encodings();
  } catch (problem) {
    const isRefused = problem.code === "unauthorized";
    return askForToken(isRefused ? REFUSED_TOKEN : problemText(problem));
  }
  byId("token-form").hidden = byId("problem").hidden = true;
  byId("token-accepted").hidden = false;
  byId("token-accepted").focus();
  awaitingToken?.();
  awaitingToken = null;
}
