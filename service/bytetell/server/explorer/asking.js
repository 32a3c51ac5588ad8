// Asks the service about inputs, and puts its answers into the state.

import * as api from "./api.js";
import { excerpts } from "./places.js";
import { areSame, change, hints, Input } from "./state.js";

const AT_ONCE = 4; // requests for a table, which leaves a browser room for a download

/** The explained verdict within `reach`. The service is asked only if the input does not have it yet. */
export async function explained(input, reach, options, control) {
  const known = input.answer;
  if (known?.verdict?.explanation && known.reach >= reach && areSame(known.hints, options))
    return known.verdict;
  const { verdict, packing } = await api.detect(input, reach, { ...options, explain: true }, control);
  const places = await excerpts(verdict, !packing && input.file);
  control.signal.throwIfAborted();
  input.learn({ hints: options, reach, verdict, packing, places });
  change();
  return verdict;
}

/** Lists an archive. Other hints may read the members' names otherwise, but keep their order. */
export async function list(archive, control) {
  const options = hints();
  const results = await api.members(archive, options, control);
  control.signal.throwIfAborted();
  const inputs = archive.members?.inputs ?? results.map(() => new Input({ archive }));
  results.forEach(({ filename, verdict, error }, index) => {
    const member = Object.assign(inputs[index], { name: filename });
    if (member.reach === api.SAMPLE_REACH)
      member.learn({ hints: options, reach: member.reach, verdict, error });
  });
  archive.members = { inputs, hints: options };
  change();
}

/** Gives a verdict to each row of one table that lacks a current one. A file's own fault stays in its row. */
export async function judge(inputs, { signal, onProgress }) {
  const [due, options] = [inputs.filter((input) => input.isOutdated), hints()];
  async function judgeOne(input) {
    const { reach } = input;
    const answer = await api.detect(input, reach, options, { signal }).catch((error) => {
      if (signal.aborted || error.isGeneral) throw error;
      return { error };
    });
    input.learn({ hints: options, reach, ...answer });
  }
  for (let done = 0; done < due.length; done += AT_ONCE) {
    onProgress(done / due.length);
    await Promise.all(due.slice(done, done + AT_ONCE).map(judgeOne));
    change();
  }
}
