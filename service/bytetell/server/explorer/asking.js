// Asks the service about inputs, and puts its answers into the state.

import * as api from "./api.js";
import { excerpts } from "./places.js";
import { areSame, change, hints, Input, isHeard, state, typedHints } from "./state.js";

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

/** If the files are one sender's, learns its profile from all of them. Every later request has it. */
export async function hearSender(control) {
  const [{ inputs }, options] = [state, typedHints()];
  if (!options.profile || isHeard()) return;
  const files = inputs.length > 1 ? await readable(inputs.map(({ file }) => file)) : [];
  let { profile } = options;
  for (let at = 0; at < files.length; at += api.BATCH_FILES) {
    profile = await api.learn(files.slice(at, at + api.BATCH_FILES), { ...options, profile }, control);
  }
  control.signal.throwIfAborted();
  change({ sender: { profile, hints: options, inputs, archives: new Set() } });
}

/** One file that cannot be read would sink a whole batch. Its own row will say so. */
async function readable(files) {
  const tried = await Promise.allSettled(files.map((file) => file.slice(0, 1).arrayBuffer()));
  return files.filter((_, index) => tried[index].status === "fulfilled");
}

/** Lists an archive. Other hints may read the members' names otherwise, but keep their order. */
export async function list(archive, control) {
  let options = hints();
  const { results, profile } = await api.members(archive, options, control);
  control.signal.throwIfAborted();
  if (isHeard() && !state.sender.archives.has(archive)) {
    state.sender.archives.add(archive);
    state.sender.profile = profile; // the members were judged together, and so by this profile already
    options = hints();
  }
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
