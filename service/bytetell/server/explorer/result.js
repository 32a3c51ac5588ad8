// Puts a verdict's sections together.

import { paddedEncoding } from "./content.js";
import { garbledSection, partsSection } from "./mending.js";
import { bytesSection, readingsSection } from "./readings.js";
import { snippetsSection } from "./snippets.js";
import { structureSection } from "./structure.js";
import { reasonsSection, verdictSection } from "./summary.js";

/** `actions` has `download(choice)`, `reachFurther(bytes)` and `listMembers()`. */
export function resultSections(input, actions) {
  const { verdict, places } = input.answer;
  const { lines, bytes, changes } = verdict.explanation;

  /** The id of the element that shows this byte, or failing that its line. */
  function anchorOf(line, offset) {
    if (places.some((place) => place.offset === offset)) return `byte-${offset}`;
    if (line && line <= lines.length) return `line-${line}`;
    const place = offset == null && places.find((each) => each.line === line);
    return place ? `byte-${place.offset}` : null;
  }

  const isText = verdict.kind === "text";
  const hasLoneBytes = bytes.some(({ characters }) => Object.values(characters).some(Boolean));
  return [
    verdictSection(verdict, input, actions),
    reasonsSection(verdict, anchorOf),
    verdict.parts.length > 0 && partsSection(verdict, anchorOf),
    changes.length > 0 && garbledSection(verdict, actions.download),
    isText && readingsSection(verdict, actions.download),
    isText && hasLoneBytes && bytesSection(verdict.explanation),
    (isText || lines.length > 0) && structureSection(verdict, places),
    (isText || paddedEncoding(verdict)) && snippetsSection(verdict, input),
  ].filter(Boolean);
}
