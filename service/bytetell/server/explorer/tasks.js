// Work that takes a while: its progress, Cancel, the queue of downloads, and the token that it may need.

import * as api from "./api.js";
import { button, byId, element, keepingFocus, percent, visible } from "./dom.js";
import { clearOutcomes, clearProblem, complain } from "./messages.js";
import { problemText } from "./wording.js";

const NEEDS_TOKEN = "This service needs a token. Ask whoever runs it, and enter it above.";
const REFUSED_TOKEN = "The service refused this token. Enter another.";

function askForToken(message) {
  complain(message);
  byId("token-accepted").hidden = true;
  byId("token-form").hidden = false;
  byId("token").select();
}

/** Runs `task` again each time that the user answers its refusal with a token. */
async function withToken(task, control) {
  for (;;) {
    try {
      return await task(control);
    } catch (problem) {
      if (problem.code !== "unauthorized") throw problem;
    }
    askForToken(api.credentials.token ? REFUSED_TOKEN : NEEDS_TOKEN);
    await new Promise((resolve) => {
      byId("token-form").addEventListener("accepted", resolve, { once: true });
      control.signal.addEventListener("abort", resolve);
    });
    control.signal.throwIfAborted();
  }
}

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
  byId("token-accepted").hidden = false;
  byId("token-accepted").focus();
  byId("token-form").hidden = true;
  clearProblem();
  byId("token-form").dispatchEvent(new Event("accepted"));
}

/** A line of the status bar, with one task at a time: a new one cancels the last. */
class Lane {
  #running = null;

  constructor(id) {
    this.line = byId(id);
  }

  /** `task` returns what to announce. When Cancel goes, its focus returns to the control that began the work. */
  async run(doing, task, onProblem, opener = document.activeElement) {
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    const status = element("span", {}, visible(`${doing}…`));
    const say = (text) => status.replaceChildren(...visible(text));
    const onProgress = (share) => say(`${doing}… ${share < 1 ? percent(share) : ""}`);
    const cancel = button("Cancel", () => end(`Cancelled: ${doing}.`));
    const end = (message) => {
      running.abort();
      keepingFocus(() => this.line.replaceChildren(element("span", {}, visible(message || ""))), opener);
      this.line.classList.remove("busy");
    };
    keepingFocus(() => this.line.replaceChildren(status, cancel));
    this.line.classList.add("busy");
    try {
      const done = await withToken(task, { signal: running.signal, onProgress });
      if (!running.signal.aborted) end(done);
    } catch (problem) {
      if (running.signal.aborted) return;
      end();
      onProblem(problem);
    }
  }
}

// Apart, so that looking at something else never cancels a download.
export const looking = new Lane("looking");
const saving = new Lane("saving");
const queue = []; // its first download is running

function showQueue() {
  const names = queue.slice(1).map(({ name }) => name);
  byId("waiting").replaceChildren(
    ...(names.length ? [element("span", {}, visible(`Next: ${names.join(", ")}`))] : []),
  );
}

/** Runs a download after those before it. One with the same `subject` and `choice` as a pending one is dropped. */
export async function enqueue(download) {
  const identical = ({ subject, choice }) =>
    subject === download.subject && JSON.stringify(choice) === JSON.stringify(download.choice);
  if (queue.some(identical)) return;
  clearOutcomes(queue.length ? [download.subject] : undefined);
  if (queue.push({ ...download, opener: document.activeElement }) > 1) return showQueue();
  for (; queue.length; queue.shift()) {
    const [{ name, task, onProblem, opener }] = queue;
    showQueue();
    await saving.run(`Downloading ${name}`, task, onProblem, opener);
  }
}
