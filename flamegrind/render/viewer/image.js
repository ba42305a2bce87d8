// The SVG's script: zoom and search. The image is complete without it.
import { fitCaption } from "./captions.js";
import { grouped, percent } from "./numbers.js";
import { matchNames } from "./search_pattern.js";

/**
 * @typedef {object} ImageSettings
 * @property {number} margin
 * @property {number} padding
 * @property {number} width
 * @property {string} barTop this and the next three are real numbers
 * @property {string} columnWidth
 * @property {string} whole what the full width stands for
 * @property {string} multiplier of the values that are shown
 * @property {number} decimals
 * @property {string} unit
 * @property {string} nameType
 * @property {boolean} isDiff
 * @property {boolean} hasOmitted
 * @property {string[][]} names
 */

/**
 * @typedef {object} Drawn
 * @property {Element} group
 * @property {number} frame
 * @property {number} depth
 * @property {bigint} left
 * @property {bigint} right
 * @property {bigint[]} sides in a diff, the amounts before and after
 */

// The user can give a frame any id.
const part = (/** @type {string} */ id) =>
  /** @type {SVGTextElement} */ (document.querySelector(`#${id}:not(.frame)`));

/** @type {ImageSettings} */
const settings = JSON.parse(part("data").textContent ?? "");

/** @type {Drawn[]} */
const drawnBoxes = [...part("frames").children].map((group) => {
  const numbers = (group.getAttribute("data-box") ?? "").split(" ").map(BigInt);
  const [frame, depth, left, width, ...sides] = numbers;
  return { group, frame: Number(frame), depth: Number(depth), left, right: left + width, sides };
});

const omissions = part("omitted").textContent ?? "";
let barWidth = settings.width;
let searchResult = "";
let lastQuery = "";
/** @type {Drawn | undefined} */
let hovered;

/** @param {string} text */
function textWidth(text) {
  let columns = 0;
  for (const character of text) columns += character >= "\u3000" ? 2 : 1;
  return columns * Number(settings.columnWidth);
}

/** @param {Drawn} target */
function zoomImage(target) {
  const whole = target.depth ? Number(target.right - target.left) : Number(settings.whole);
  const scale = (settings.width - 2 * settings.margin) / whole;
  for (const box of drawnBoxes) {
    const isOutside = box.right <= target.left || box.left >= target.right;
    box.group.classList.toggle("outside", isOutside);
    box.group.classList.toggle("ancestor", box.depth < target.depth);
    if (isOutside) continue;
    const isFull = box.depth <= target.depth;
    const x = settings.margin + (isFull ? 0 : Number(box.left - target.left) * scale);
    const width = (isFull ? whole : Number(box.right - box.left)) * scale;
    const [, rectangle, name] = box.group.children;
    box.group.classList.toggle("thin", width <= 2);
    rectangle.setAttribute("x", x.toFixed(2));
    rectangle.setAttribute("width", width.toFixed(2));
    name.setAttribute("x", (x + settings.padding).toFixed(2));
    const room = Math.max(0, width - 2 * settings.padding);
    name.textContent = fitCaption(settings.names[box.frame], room, textWidth);
  }
  part("reset").textContent = target.depth ? "Reset zoom" : "";
  placeBar();
}

/**
 * The length that a text takes in an element of the bar, which is left holding it.
 * @param {SVGTextElement} element
 * @param {string} text
 */
function lengthIn(element, text) {
  element.removeAttribute("textLength");
  element.textContent = text;
  return element.getComputedTextLength();
}

/**
 * @param {SVGTextElement} element
 * @param {string} text
 * @param {number} room
 */
function squeezeInto(element, text, room) {
  if (lengthIn(element, text) <= room) return;
  element.setAttribute("textLength", String(room));
  element.setAttribute("lengthAdjust", "spacingAndGlyphs");
}

/** It is the name that gives way, so that the figures after it always show. */
function showStatus() {
  const status = part("status");
  const room = barWidth - 2 * settings.margin;
  if (!hovered) return squeezeInto(status, searchResult, room);
  const tooltip = hovered.group.children[0].textContent ?? "";
  const names = settings.names[hovered.frame];
  const forms = tooltip.startsWith(names[0]) ? names : [tooltip];
  const start = settings.nameType && `${settings.nameType} `;
  const figures = tooltip.slice(forms[0].length);
  const nameRoom = Math.max(room - lengthIn(status, start + figures), room / 5);
  const name = fitCaption(forms, nameRoom, (text) => lengthIn(status, text));
  squeezeInto(status, start + name + figures, room);
}

/** Puts the bar under the boxes or, if that is out of sight, along the window's lower edge. */
function placeBar() {
  const toImage = part("frames").getScreenCTM()?.inverse();
  const view = window.visualViewport;
  if (!toImage || !view) return;
  const corner = new DOMPoint(view.offsetLeft, view.offsetTop).matrixTransform(toImage);
  const left = Math.max(0, corner.x);
  const height = Number(part("backing").getAttribute("height"));
  const top = Math.min(Number(settings.barTop), corner.y + view.height * toImage.d - height);
  barWidth = Math.min(settings.width, corner.x + view.width * toImage.a) - left;
  part("bar").setAttribute("transform", `translate(${left} ${top})`);
  part("bar").classList.toggle("floating", top < Number(settings.barTop));
  let end = barWidth - settings.margin;
  for (const button of [part("search"), part("reset")]) {
    button.setAttribute("x", String(end));
    end -= button.getComputedTextLength() + 2 * settings.margin;
  }
  const note = part("omitted");
  const room = Math.max(0, end - settings.margin);
  note.textContent = fitCaption([omissions], room, (text) => lengthIn(note, text));
  showStatus();
}

/**
 * Those that lie in none of the others.
 * @param {Drawn[]} boxes
 */
function outermost(boxes) {
  let end = 0n;
  boxes.sort((a, b) => Number(a.left - b.left) || a.depth - b.depth);
  return boxes.filter((box) => box.right > end && (end = box.right));
}

/**
 * @param {bigint[]} amounts
 * @param {number} whole
 */
function shareAndSum(amounts, whole) {
  const sum = amounts.reduce((total, amount) => total + amount, 0n);
  const multiplier = Number(settings.multiplier);
  const shown = grouped(multiplier === 1 ? sum : Number(sum) * multiplier, settings.decimals);
  return `${percent(Number(sum), whole)} (${shown} ${settings.unit})`;
}

/**
 * A diff's widths need be neither side's amounts, so each side has its own share.
 * @param {Drawn[]} boxes
 */
function describeMatches(boxes) {
  const widths = boxes.map((box) => box.right - box.left);
  if (!settings.isDiff) return shareAndSum(widths, Number(settings.whole));
  const [before, after] = drawnBoxes[0].sides.map((whole, side) => {
    const amounts = boxes.map((box) => box.sides[side]);
    return shareAndSum(amounts, Number(whole));
  });
  return `${before} before, ${after} after`;
}

/** @param {string} query */
function searchImage(query) {
  const { matches } = matchNames(
    query,
    settings.names.map((names) => ({ names })),
  );
  const isMatch = (/** @type {Drawn} */ box) =>
    query !== "" && box.depth > 0 && matches[box.frame] !== "";
  for (const box of drawnBoxes) box.group.classList.toggle("match", isMatch(box));
  const matched = describeMatches(outermost(drawnBoxes.filter(isMatch)));
  const caveat = settings.hasOmitted ? ", not counting frames that are not drawn" : "";
  lastQuery = query;
  searchResult = query && `Matched: ${matched}${caveat}`;
  hovered = undefined;
  showStatus();
}

function askForSearch() {
  const query = prompt("Search for a regular expression", lastQuery);
  if (query !== null) searchImage(query);
}

/** @param {KeyboardEvent} event */
function onImageKey(event) {
  if (event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey))) {
    event.preventDefault();
    askForSearch();
  } else if (event.key === "Escape") {
    searchImage("");
    zoomImage(drawnBoxes[0]);
  }
}

function startImage() {
  const boxOf = new Map(drawnBoxes.map((box) => [box.group, box]));
  const boxAt = (/** @type {Event} */ event) =>
    boxOf.get(/** @type {Element} */ (/** @type {Element} */ (event.target).parentNode));
  part("search").textContent = "Search";
  // A tall image would open on its thin tips. Warnings, which are at the top, matter more.
  const mayScroll = window === window.top && !document.querySelector(".warning");
  if (mayScroll) drawnBoxes[0].group.scrollIntoView({ block: "center" });
  part("search").addEventListener("click", askForSearch);
  part("reset").addEventListener("click", () => zoomImage(drawnBoxes[0]));
  part("frames").addEventListener("click", (event) => {
    const box = boxAt(event) ?? drawnBoxes[0];
    // A click follows a link, and with Ctrl or Command it zooms.
    if (box.group.localName === "a" && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomImage(box);
  });
  window.addEventListener("keydown", onImageKey);
  window.addEventListener("mouseover", (event) => {
    hovered = boxAt(event);
    showStatus();
  });
  for (const target of [window, window.visualViewport])
    for (const type of ["scroll", "resize"]) target?.addEventListener(type, placeBar);
  placeBar();
}

if (drawnBoxes.length) startImage();
