// Builds the page's elements. Text always goes in as text, never as markup.

/** @import {Controller} from "./controller.js" */
/** @import {Frame, Place} from "./profile.js" */
/** @import {State} from "./state.js" */

/** @typedef {Node | string | number | null | undefined | boolean} Content only text, nodes and numbers but 0 show */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

export const byId = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {Element} parent
 * @param {(Content | Content[])[]} content
 */
export function fill(parent, ...content) {
  parent.replaceChildren();
  for (const item of content.flat())
    if (item && item !== true) parent.append(typeof item === "number" ? String(item) : item);
}

/**
 * @template {Element} T
 * @param {T} created
 * @param {Attributes} attributes
 * @param {(Content | Content[])[]} content
 */
function furnish(created, attributes, content) {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) created.setAttribute(name, String(value));
  fill(created, ...content);
  return created;
}

/**
 * @param {string} tag with any classes after dots, as in "span.muted"
 * @param {Attributes} [attributes]
 * @param {(Content | Content[])[]} content
 */
export function element(tag, attributes = {}, ...content) {
  const [name, ...classes] = tag.split(".");
  const all = { class: classes.join(" ") || undefined, ...attributes };
  return furnish(document.createElement(name), all, content);
}

/**
 * An element of a drawing.
 * @param {Element} drawing an svg element
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function shape(drawing, tag, attributes, ...content) {
  return furnish(document.createElementNS(drawing.namespaceURI, tag), attributes, content);
}

/**
 * @param {string} classes each after a dot
 * @param {Attributes} attributes
 * @param {() => void} act
 * @param {(Content | Content[])[]} content
 */
export function button(classes, attributes, act, ...content) {
  const created = element(`button${classes}`, { type: "button", ...attributes }, ...content);
  created.addEventListener("click", (event) => {
    event.stopPropagation();
    act();
  });
  return created;
}

/**
 * @param {string} wording
 * @param {[string, string][]} options values and their texts
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function chooser(wording, options, chosen, choose) {
  const items = options.map(([value, text]) => element("option", { value }, text));
  const attributes = { "aria-label": wording, title: wording, "data-key": wording };
  const select = /** @type {HTMLSelectElement} */ (element("select", attributes, items));
  select.value = chosen;
  select.addEventListener("change", () => choose(select.value));
  return select;
}

export const swatch = (/** @type {string} */ color) =>
  element("span.swatch", { style: `background: ${color}` });

export const baseName = (/** @type {string} */ path) => path.slice(path.lastIndexOf("/") + 1);

/** In a row that is too narrow for it, the name loses its start. */
export const frameName = (/** @type {Frame} */ frame) =>
  element(
    frame.isInlined ? "code.inlined" : "code",
    { title: frame.name },
    element("bdi", {}, frame.shortName),
  );

/**
 * A file and line, which opens the source view if the page has that file.
 * @param {Controller} controller
 * @param {Place} place
 * @param {Partial<State>} [changes] that go with it
 */
export function placeLink(controller, place, changes = {}) {
  const line = place.line ? `:${place.line}` : " (no line)";
  const [title, text] = [place.file + line, baseName(place.file) + line];
  if (!controller.profile.sources.has(place.file)) return element("span.place", { title }, text);
  const attributes = { title, "data-key": `${changes.metric} ${title}` };
  return button(".link.place", attributes, () => controller.showSource(place, changes), text);
}

/**
 * A thin bar behind a row, as wide as its share.
 * @param {number} part
 * @param {number} whole
 */
export const barStyle = (part, whole) =>
  `--share: ${whole ? Math.min(100, (100 * part) / whole) : 0}%`;

/**
 * A list of terms and their values. Rows without a value are left out.
 * @param {[string, string | Node | Node[] | null | undefined | false][]} rows
 */
export function termList(rows) {
  const shown = rows.filter(([, value]) => value);
  const items = shown.flatMap(([term, value]) => [
    element("dt", {}, term),
    element("dd", {}, value),
  ]);
  return shown.length > 0 && element("dl", {}, items);
}

/**
 * @param {string} id
 * @param {string} heading
 * @param {(Content | Content[])[]} content
 */
export const section = (id, heading, ...content) =>
  element("section", { id }, element("h3", {}, heading), ...content);
