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
  [/ BYTETELL_URL_FETCH is off/, " fetching is switched off"],
  [/, and BYTETELL_URL_ALLOW does not list it/, ", so this service may not fetch from it"],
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

export const LED_TO_PAGE =
  "The address led to a web page, such as a sign-in page, and probably not to your file. " +
  "Open it in your browser, save the file, and drop it here.";

const SAVE_IT = "save the file and drop it here.";
const TRY_AGAIN = "Try again in a moment.";
const USE_THE_COMMAND = "The bytetell command can read it on your own computer.";
// For each code, the cause (unless the service's own is plain enough) and the next step.
const PROBLEMS = {
  unreachable: [
    "The service cannot be reached.",
    "Check your connection, or reload the page if you had to sign in.",
  ],
  now_a_page: [
    "The address now leads to a web page, such as a sign-in page.",
    `Get a new link, or ${SAVE_IT}`,
  ],
  zip_too_large: ["The files are too many or too large for one zip.", USE_THE_COMMAND],
  unreadable: ["The file has changed or moved since you chose it, or is locked.", "Choose it again."],
  url_not_allowed: [null, `Instead, ${SAVE_IT}`],
  origin_failed: [null, `Check the address, or ${SAVE_IT}`],
  origin_too_slow: ["The web server took too long to send the file.", `Try again, or ${SAVE_IT}`],
  too_slow: ["The upload took too long.", `Try again on a faster connection. ${USE_THE_COMMAND}`],
  broken_body: ["The upload was cut off.", TRY_AGAIN],
  too_large: [null, USE_THE_COMMAND],
  no_space: ["The service has no room left on its disk.", `${TRY_AGAIN} ${USE_THE_COMMAND}`],
  busy: ["The service is busy.", TRY_AGAIN],
  invalid_option: [null, "Correct that field, or empty it."],
  broken_archive: [null, "Ask for a new copy of the file."],
  bad_member: [null, "Unpack it yourself, and drop it here."],
  no_member: [null, "Unpack the archive yourself, and drop the file here."],
  no_candidate: ["No encoding that this service allows can read the file.", USE_THE_COMMAND],
  not_text: ["The whole file turns out not to be text.", "There is nothing to convert."],
  internal_error: ["The service has a fault.", "Tell whoever runs it."],
};

/** The cause and the next step, where something in front of the service answered in its place. */
function gatewayProblem(status) {
  const gateway = "A gateway in front of the service";
  const signIn = "Reload this page, sign in if you are asked to, and try again.";
  if (status === 200) return [`${gateway} answered with a page of its own.`, signIn];
  if ([401, 403, 407].includes(status)) return [`${gateway} refused access (status ${status}).`, signIn];
  if (status === 413) return [`${gateway} refuses files of this size.`, USE_THE_COMMAND];
  const cause = [502, 503, 504].includes(status) ? "got no answer from it" : "refused the request";
  return [
    `${gateway} ${cause} (status ${status}).`,
    `${TRY_AGAIN} If it lasts, tell whoever runs the service.`,
  ];
}

/** What went wrong, and what to do next. */
export function problemText({ code, status, detail, message }) {
  const [cause, step] = code === "gateway" ? gatewayProblem(status) : (PROBLEMS[code] ?? []);
  return [cause ?? reworded(detail ?? message), step].filter(Boolean).join(" ");
}
