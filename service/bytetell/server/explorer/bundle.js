// Saves all the files of a table in one zip. A file that needs a person's choice is left out, and named.

import * as api from "./api.js";
import { paddedEncoding } from "./content.js";
import { counted, element, visible } from "./dom.js";
import { BEST, concerns } from "./download.js";
import { tellOutcome } from "./messages.js";
import { bundleName, innerPath, withInfix } from "./names.js";
import { save, unpadded } from "./output.js";
import { hints, state } from "./state.js";
import { convertible } from "./table.js";
import { enqueue } from "./tasks.js";
import { problemText } from "./wording.js";
import { zip } from "./zip.js";

const MOST_NAMED = 20;
const NEEDS_A_LOOK = "It is unsure or damaged. Open it to choose what to save.";

function whyNotSent({ answer: { verdict, error } }) {
  if (error) return problemText(error);
  return paddedEncoding(verdict) ? NEEDS_A_LOOK : "It is not text.";
}

/** Gives the converted `files` by their paths, the causes of those `leftOut`, and `warnings` on the rest. */
async function convertAll(inputs, options, { signal, onProgress }) {
  const [files, leftOut, warnings] = [new Map(), [], []];
  const sent = new Set(convertible(inputs));
  for (const [index, input] of inputs.entries()) {
    onProgress(index / inputs.length);
    if (!sent.has(input)) {
      leftOut.push([input.name, whyNotSent(input)]);
      continue;
    }
    try {
      const output = await api.convert(input, { ...options, ...BEST }, { signal });
      let path = innerPath(input);
      for (let number = 2; files.has(path); number++) path = withInfix(innerPath(input), `.${number}`);
      files.set(path, await unpadded(output));
      warnings.push(...concerns(output).map((concern) => [path, concern]));
    } catch (problem) {
      if (signal.aborted || problem.isGeneral) throw problem;
      const needsALook = ["low_confidence", "has_note"].includes(problem.code);
      leftOut.push([input.name, needsALook ? NEEDS_A_LOOK : problemText(problem)]);
    }
  }
  return { files, leftOut, warnings };
}

const listOf = (heading, remarks) =>
  remarks.length > 0 && [
    element("p", { class: "warning" }, heading),
    element(
      "ul",
      {},
      remarks.slice(0, MOST_NAMED).map(([name, remark]) => element("li", {}, visible(`${name}: ${remark}`))),
      remarks.length > MOST_NAMED &&
        element("li", {}, `And ${counted(remarks.length - MOST_NAMED, "other")}.`),
    ),
  ];

export function downloadAll(inputs) {
  const [{ archive }] = inputs;
  const [name, options] = [bundleName(archive), hints()];
  function tell(isSaved, ...paragraphs) {
    const takesFocus = archive ? state.opened === archive : state.inputs === inputs;
    tellOutcome(inputs, { isSaved, takesFocus }, paragraphs);
  }
  const fail = (cause, ...rest) =>
    tell(false, element("p", {}, visible(`${name} was not saved. ${cause}`)), rest);

  async function task(control) {
    const { files, leftOut, warnings } = await convertAll(inputs, options, control);
    if (!files.size) return fail("No file could go into it.", listOf("Left out:", leftOut));
    const bundle = await zip(files);
    control.signal.throwIfAborted();
    save(bundle, name);
    tell(
      true,
      element(
        "p",
        {},
        element("strong", {}, visible(`Saved ${name}.`)),
        ` It has ${counted(files.size, "file")}.`,
      ),
      listOf(`Left out: ${counted(leftOut.length, "file")}.`, leftOut),
      listOf("Warnings:", warnings),
    );
  }
  enqueue({ subject: inputs, name, task, onProblem: (problem) => fail(problemText(problem)) });
}
