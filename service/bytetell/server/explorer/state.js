// All that the page knows. The tables and the result are drawn from this alone, by view.js.
//
// An input changes only when the service has answered, so cancelled or failed work leaves no trace.

import { SAMPLE_REACH } from "./api.js";
import { byId } from "./dom.js";

export const state = {
  inputs: [], // what was dropped, chosen or typed
  opened: null, // the one of them that is on show
  member: null, // if that is a listed archive, the member that is on show
  sender: null, // a `profile`, with the `hints`, `inputs` and `archives` that it was learned from
};

export const changes = new EventTarget();

/** Applies `update`, and has the page drawn again. Call it after an input has learned something, too. */
export function change(update) {
  Object.assign(state, update);
  changes.dispatchEvent(new Event("change"));
}

/** The input whose result belongs on the page, if there is one. */
export const shown = () => (state.opened?.members ? state.member : state.opened);

/** What the user says of the sender. */
export function typedHints() {
  const fields = ["fallback", "language"].map((id) => [id, byId(id).value.trim()]);
  fields.push(["profile", byId("one-sender").checked && "new"]);
  return Object.fromEntries(fields.filter(([, value]) => value));
}

/** What is known of the sender. Every request has these options, and a change outdates every answer. */
export function hints() {
  const typed = typedHints();
  return isHeard() ? { ...typed, profile: state.sender.profile } : typed;
}

/** Whether the sender's profile is that of the files and hints on the page. */
export const isHeard = () =>
  state.sender?.inputs === state.inputs && areSame(state.sender.hints, typedHints());

export const areSame = (options, others) => JSON.stringify(options) === JSON.stringify(others);

/** A `name` with a `file`, a `url`, or the `archive` that it is a member of. */
export class Input {
  /** The `hints` and `reach` that were asked with, and an `error` or a `verdict`, `packing` and `places`. */
  answer = null;
  /** For a listed archive: its `inputs`, and the `hints` that their names were read with. */
  members = null;

  constructor(source) {
    Object.assign(this, source);
  }

  get verdict() {
    return this.answer?.verdict;
  }

  get packing() {
    return this.answer?.packing;
  }

  get reach() {
    return this.answer?.reach ?? SAMPLE_REACH;
  }

  get isOutdated() {
    return !areSame(this.answer?.hints, hints());
  }

  /** Takes the answer, unless a better one overtook it: looking and downloading run side by side. */
  learn(answer) {
    const isWorse = answer.error || answer.reach < this.reach || !areSame(answer.hints, hints());
    if (this.isOutdated || !this.verdict || !isWorse) this.answer = answer;
  }
}
