// The service's sentences are for programmers. These are for whoever dropped the file.

import { element, visible } from "./dom.js";

const REWORDINGS = [
  ["Convert with errors=repair.", "The download repairs this where it can."],
  ["Convert with ungarble.", "The download can mend it."],
  ["The sample is all", "The first 64 KB are all"],
  ["Scan in full", "Scan the whole file"],
  [" Scan such files in full.", ""],
  ["these of `names`", "these runtimes"],
  ["The fallback option", "Your local code page"],
  ["The language option", "Your choice of language"],
  ["Option 'fallback':", "Local code page:"],
  ["Option 'language':", "Language:"],
  ["Option 'url'", "The address"],
  [/\b(?<=[Tt]he |Its )(origin|transport)\b/g, "web server"],
  [/\b(?<=[Tt]he |whole )(input|member)\b/g, "file"],
];

const reworded = (text) => REWORDINGS.reduce((done, [from, to]) => done.replace(from, to), text);

/** A reason or a note. Quoted words may run right to left, and must not drag the sentence round them. */
export const sentence = (text) =>
  text
    .split(/(“[^”]*”)/)
    .map((part, index) =>
      index % 2 ? element("bdi", { dir: "ltr" }, visible(part)) : visible(reworded(part)),
    );

const SAVE_IT = "save the file and drop it here.";
const TRY_AGAIN = "Try again in a moment.";
const USE_THE_COMMAND = "The bytetell command can read it on your own computer.";
// For each code, the cause (unless the service's own is plain enough) and the next step.
const PROBLEMS = {
  unreachable: [null, "Check your connection, and try again."],
  unreadable: ["The file has changed or moved since you chose it, or is locked.", "Choose it again."],
  url_not_allowed: ["This service is not allowed to fetch from that address.", `Instead, ${SAVE_IT}`],
  origin_failed: [null, `Check the address, or ${SAVE_IT}`],
  origin_too_slow: ["The web server took too long to send the file.", `Try again, or ${SAVE_IT}`],
  too_slow: ["The upload took too long.", `Try again on a faster connection. ${USE_THE_COMMAND}`],
  broken_body: ["The upload was cut off.", TRY_AGAIN],
  too_large: ["The file is too large for this service.", USE_THE_COMMAND],
  no_space: ["The service has no room left on its disk.", `${TRY_AGAIN} ${USE_THE_COMMAND}`],
  busy: ["The service is busy.", TRY_AGAIN],
  invalid_option: [null, "Correct that field, or empty it."],
  broken_archive: [null, "Ask for a new copy of the file."],
  bad_member: [null, "Unpack it yourself, and drop it here."],
  no_candidate: ["No encoding that this service allows can read the file.", USE_THE_COMMAND],
  not_text: ["The whole file turns out not to be text.", "There is nothing to convert."],
  internal_error: ["The service has a fault.", "Tell whoever runs it."],
};

/** What went wrong, and what to do next. */
export function problemText({ code, detail, message }) {
  const [cause, step] = PROBLEMS[code] ?? [];
  return [cause ?? reworded(detail ?? message), step].filter(Boolean).join(" ");
}
