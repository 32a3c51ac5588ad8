// Draws the state. What has not changed keeps its elements, and so its scroll position and selection.

import { downloadAll } from "./bundle.js";
import { byId, keepingFocus } from "./dom.js";
import { download } from "./download.js";
import { listMembers, open, reachFurther } from "./examine.js";
import { resultSections } from "./result.js";
import { shown, state } from "./state.js";
import { Table } from "./table.js";

const tables = {}; // by the id of their box
let drawnAnswer = null;
let drawnLead = null;

function fill(id, sections) {
  byId(id).replaceChildren(...sections);
  byId(id).hidden = !sections.length;
}

function drawTable(box, id, name, inputs, current) {
  if (tables[box]?.inputs !== inputs) {
    tables[box] = inputs && new Table(id, name, inputs, { open, downloadAll });
    fill(box, inputs ? [tables[box].section] : []);
  }
  tables[box]?.update(current);
}

function drawResult(input) {
  const answer = input?.verdict?.explanation ? input.answer : null;
  if (answer === drawnAnswer) return;
  drawnAnswer = answer;
  const actions = { download: (choice) => download(input, choice), reachFurther, listMembers };
  fill("result", answer ? resultSections(input, actions) : []);
}

/** The focus goes from a row to what the row opens, once that is there. */
function followRow(input) {
  const target = byId(input?.members ? "archive" : "verdict");
  const lead = target && input;
  if (lead && lead !== drawnLead && document.activeElement.ariaCurrent) target.focus();
  drawnLead = lead;
}

export function draw() {
  const { inputs, opened, member } = state;
  keepingFocus(() => {
    byId("welcome").hidden = inputs.length > 0;
    drawTable("files", "dropped", "Your files", inputs.length > 1 ? inputs : undefined, opened);
    drawTable("members", "archive", opened?.name, opened?.members?.inputs, member);
    drawResult(shown());
  });
  followRow(member ?? opened);
}
