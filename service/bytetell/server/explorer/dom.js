// The page is built only through these helpers, which never parse a string as markup.

export const byId = (id) => document.getElementById(id);

/** An element. `on…` attributes are listeners; strings among the children become text nodes. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function section(id, title, hint, ...children) {
  const heading = element("h2", { id: `${id}-title` }, title);
  return element(
    "section",
    { id, class: "card", tabindex: -1, "aria-labelledby": heading.id },
    element("header", {}, heading, hint && element("p", { class: "muted" }, hint)),
    children,
  );
}

/** The second click of a double click does nothing, even if another button has moved under it. */
export const button = (label, act, attributes = {}) =>
  element(
    "button",
    { type: "button", onclick: (event) => event.detail > 1 || act(event), ...attributes },
    label,
  );

/** A box that scrolls, and so must be reachable by keyboard. */
export const scroller = (label, ...children) =>
  element("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label }, children);

export const codePoint = (character) =>
  `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;

// Characters that would not show, or would reorder the text around them.
const UNSEEN = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}\u00a0])/u;
const STAND_INS = { "\t": "⇥", "\u00a0": "⍽" };

function standIn(character) {
  const code = character.codePointAt(0);
  const sign = STAND_INS[character] ?? (code < 0x20 ? `^${String.fromCharCode(code + 0x40)}` : null);
  return element(
    "span",
    { class: sign ? "unseen" : "unseen boxed", title: codePoint(character) },
    sign ?? codePoint(character).replace("U+00", ""),
  );
}

/** A file's text or name as nodes, with a stand-in for each invisible character. */
export const visible = (text) => text.split(UNSEEN).map((part, index) => (index % 2 ? standIn(part) : part));

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

export const size = (bytes) =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${number(Math.ceil(bytes / 2 ** 20))} MB`;

/** Whether a text draws boxes, whose lines join only if they stand close. */
export const hasBoxes = (text) => /[─-▟]/.test(text);

/** Rounds towards doubt, so that only certainty shows as 100%. */
export function percent(probability) {
  if (probability < 0.001) return "< 0.1%";
  return `${Math.floor(probability * 1000 + 1e-6) / 10}%`;
}

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const LANDMARKS = ["verdict", "archive", "dropped", "pick"]; // the first that is there takes a lost focus

const identity = (node) =>
  [node.closest("[id]")?.id, node.tagName, node.id || (node.ariaLabel ?? node.textContent)].join("\n");

/** Makes a change. If that removes what had the focus, the focus goes to its successor, or else to `heir`. */
export function keepingFocus(change, heir) {
  const isThere = (node) => node && node !== document.body && node.checkVisibility();
  const focused = document.activeElement;
  if (focused === document.body) return change();
  const wanted = identity(focused);
  change();
  if (isThere(focused)) return;
  const successors = [...document.querySelectorAll(FOCUSABLE)].filter((node) => identity(node) === wanted);
  [...successors, heir, ...LANDMARKS.map(byId)].find(isThere).focus({ preventScroll: true });
}
