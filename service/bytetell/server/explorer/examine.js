// Asks the service about the inputs, and puts its answers on the page.

import * as api from "./api.js";
import { byId, counted } from "./dom.js";
import { download } from "./download.js";
import { hints } from "./inputs.js";
import { resultSections } from "./result.js";
import { isArchive, title } from "./summary.js";
import { tableSection } from "./table.js";
import { clearMessages, complain, looking, saving } from "./tasks.js";

const AT_ONCE = 4; // requests for a table, which leaves a browser room for a download

let several = []; // the inputs of the table
let current = null; // the input whose result is shown
let appliedHints = JSON.stringify(hints());

function fill(id, sections = []) {
  byId(id).replaceChildren(...sections);
  byId(id).hidden = !sections.length;
}

const questionOn = ({ reach }) => `${reach} ${JSON.stringify(hints())}`;

/** The explained verdict. The service is asked only if the reach or the hints have changed. */
async function verdictOn(input, control) {
  const [options, question] = [{ ...hints(), explain: true }, questionOn(input)];
  if (input.question !== question) {
    input.question = null;
    input.verdict = await (input.archive ? memberVerdict : api.detect)(input, options, control);
    input.question = question;
  }
  return input.verdict;
}

/** The service explains all of an archive's members at once, so the answer is kept for the next row. */
async function memberVerdict({ archive, index }, options, control) {
  if (archive.explained?.question !== JSON.stringify(options)) {
    archive.explained = {
      results: await api.members(archive, options, control),
      question: JSON.stringify(options),
    };
  }
  const { verdict, error } = archive.explained.results[index];
  if (error) throw new api.Problem(error);
  return verdict;
}

function actionsFor(input) {
  if (input.archive) return {};
  async function examineAll(control) {
    const verdict = input.verdict;
    if (!verdict.sample.complete) input.reach = api.WHOLE;
    if ((await verdictOn(input, control)) !== verdict) await show(input, control);
    return input.verdict;
  }
  function reach(bytes) {
    input.reach = bytes;
    byId("problem").hidden = true;
    examine(input);
  }
  const save = (choice) => download(input, choice, examineAll, save).then(catchUp);
  return { download: save, reach, list: input.file && (() => list(input)) };
}

async function show(input, { signal }) {
  const sections = await resultSections(input.verdict, input, actionsFor(input));
  signal.throwIfAborted();
  if (input !== current) return;
  const hadFocus = byId("result").contains(document.activeElement);
  fill("result", sections);
  if (hadFocus) byId("verdict").focus({ preventScroll: true });
  if (!looking.running) looking.announce("");
}

async function examine(input) {
  if (input !== current) fill("result");
  if (!input.archive) fill("members");
  current = input;
  await looking.run(`Examining ${input.name}`, async (control) => {
    const verdict = await verdictOn(input, control);
    await show(input, control);
    // An archive is sent whole, so only one that was sent already is listed unasked.
    if (isArchive(verdict) && input.file?.size <= input.reach) await listMembers(input, control);
    return `${input.name}: ${title(verdict)}.`;
  });
}

async function open(input) {
  clearMessages();
  await examine(input);
  if (input === current) byId(byId("members").hidden || input.archive ? "verdict" : "archive")?.focus();
}

async function listMembers(archive, control) {
  const results = await api.members(archive, hints(), control);
  const member = (index) => ({ name: results[index].filename, archive, index });
  fill("members", [tableSection("archive", archive.name, results, (index) => open(member(index)))]);
  fill("result");
  archive.reach = Math.max(archive.reach, archive.file.size);
}

const list = (archive) => looking.run(`Listing ${archive.name}`, (control) => listMembers(archive, control));

async function tabulate(inputs) {
  await looking.run(`Examining ${counted(inputs.length, "file")}`, async ({ signal, onProgress }) => {
    const results = [];
    async function judge(input) {
      try {
        return {
          filename: input.name,
          verdict: await api.detect({ ...input, reach: api.SAMPLE_REACH }, hints(), { signal }),
        };
      } catch (error) {
        // These would be the same for every file.
        if (signal.aborted || ["unauthorized", "invalid_option", "unreachable"].includes(error.code))
          throw error;
        return { filename: input.name, error };
      }
    }
    while (results.length < inputs.length) {
      results.push(...(await Promise.all(inputs.slice(results.length, results.length + AT_ONCE).map(judge))));
      onProgress(results.length / inputs.length);
    }
    fill("files", [tableSection("dropped", "Your files", results, (index) => open(inputs[index]))]);
    return `Examined ${counted(inputs.length, "file")}.`;
  });
}

/** Starts afresh with what was dropped, chosen or typed. */
export function take(inputs) {
  if (!inputs.length) return complain("That folder holds no files. Drop another, or a file.");
  clearMessages();
  byId("welcome").hidden = true;
  for (const id of ["files", "members", "result"]) fill(id);
  several = inputs.length > 1 ? inputs.sort((a, b) => a.name.localeCompare(b.name)) : [];
  current = null;
  appliedHints = JSON.stringify(hints());
  return several.length ? tabulate(several) : examine(inputs[0]);
}

const areHintsDue = () => !saving.running && appliedHints !== JSON.stringify(hints());

/** Looks again if the hints have changed. What a download has just said stays on the page. */
async function catchUp() {
  if (!areHintsDue()) return;
  appliedHints = JSON.stringify(hints());
  if (several.length) await tabulate(several);
  if (current && current.question !== questionOn(current)) await examine(current);
}

/** During a download, new hints wait for its end. */
export function applyHints() {
  if (areHintsDue()) byId("problem").hidden = true;
  return catchUp();
}
