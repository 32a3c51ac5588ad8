// What the user can ask to see. Each action says what is wanted, and `catchUp` fetches what is then missing.

import { explained, hearSender, judge, list } from "./asking.js";
import { isArchive, title } from "./content.js";
import { counted } from "./dom.js";
import { clearOutcomes, clearProblem, complain } from "./messages.js";
import { nameOf } from "./names.js";
import { areSame, change, hints, shown, state, typedHints } from "./state.js";
import { looking } from "./tasks.js";
import { problemText } from "./wording.js";

let appliedHints = typedHints();

/** The opened input, and its members if it is an archive. `reach` is for the input on show. */
async function catchUpOpened({ reach, listing }, control) {
  const { opened, member } = state;
  if (!opened.members) {
    const verdict = await explained(opened, reach ?? opened.reach, hints(), control);
    // An archive is sent whole, so only one that was sent already is listed unasked.
    if (!isArchive(verdict) || !(listing || opened.file?.size <= opened.reach)) return;
  }
  if (!areSame(opened.members?.hints, hints())) await list(opened, control);
  if (member) await explained(member, reach ?? member.reach, hints(), control);
  await judge(opened.members.inputs, control);
}

function catchUp(wish = {}) {
  const { inputs, opened, member } = state;
  const subject = opened ? nameOf(member ?? opened) : counted(inputs.length, "file");
  const report = (problem) => complain(problemText(problem));
  appliedHints = typedHints();
  clearProblem();

  async function task(control) {
    await hearSender(control);
    try {
      if (opened) await catchUpOpened(wish, control);
    } catch (problem) {
      if (control.signal.aborted || problem.isGeneral) throw problem;
      report(problem);
    }
    if (inputs.length > 1) await judge(inputs, control);
    if (!opened) return `Examined ${subject}.`;
    const input = shown() ?? opened;
    return input.verdict && `${nameOf(input)}: ${title(input.verdict)}.`;
  }
  return looking.run(`${wish.listing ? "Listing" : "Examining"} ${subject}`, task, report);
}

function show(update) {
  clearOutcomes();
  change({ member: null, ...update });
  return catchUp();
}

/** Starts afresh with what was dropped, chosen or typed. */
export function take(inputs) {
  if (!inputs.length) return complain("That folder holds no files. Drop another, or a file.");
  inputs.sort((a, b) => a.name.localeCompare(b.name));
  return show({ inputs, opened: inputs.length > 1 ? null : inputs[0] });
}

export const open = (input) => show(input.archive ? { member: input } : { opened: input });

export const reachFurther = (reach) => catchUp({ reach });

export const listMembers = () => catchUp({ listing: true });

export function applyHints() {
  if (state.inputs.length && !areSame(appliedHints, typedHints())) catchUp();
}
