// The SVG's script: zoom and search. The image is complete without it.
import { fitLabel, nameMatcher } from "./labels.js";
import { grouped, percent } from "./numbers.js";

/**
 * @typedef {object} ImageSettings
 * @property {number} margin
 * @property {number} padding
 * @property {number} width
 * @property {number} fontSize
 * @property {number} decimals
 * @property {string} unit empty in a diff, whose widths are not amounts
 * @property {boolean} hasOmitted
 * @property {string[][]} names
 */

/** @typedef {{group: Element, frame: number, depth: number, left: bigint, right: bigint}} Drawn */

const part = (/** @type {string} */ id) => /** @type {Element} */ (document.getElementById(id));

/** @type {ImageSettings} */
const settings = JSON.parse(part("data").textContent ?? "");

/** @type {Drawn[]} */
const drawnBoxes = [...part("frames").children].map((group) => {
  const [frame, depth, left, width] = (group.getAttribute("data-box") ?? "").split(" ").map(BigInt);
  return { group, frame: Number(frame), depth: Number(depth), left, right: left + width };
});

const firstStatus = part("status").textContent;
let restingStatus = firstStatus;
let lastQuery = "";

/** @param {string} text */
function textWidth(text) {
  let columns = 0;
  for (const character of text) columns += character >= "\u3000" ? 2 : 1;
  return columns * settings.fontSize * 0.603;
}

/** @param {Drawn} target */
function zoomImage(target) {
  const scale = (settings.width - 2 * settings.margin) / Number(target.right - target.left);
  for (const box of drawnBoxes) {
    const isOutside = box.right <= target.left || box.left >= target.right;
    box.group.classList.toggle("outside", isOutside);
    box.group.classList.toggle("ancestor", box.depth < target.depth);
    if (isOutside) continue;
    const shown = box.depth < target.depth ? target : box;
    const x = settings.margin + Number(shown.left - target.left) * scale;
    const width = Number(shown.right - shown.left) * scale;
    const [, rectangle, label] = box.group.children;
    rectangle.setAttribute("x", x.toFixed(2));
    rectangle.setAttribute("width", (width > 2 ? width - 0.5 : width).toFixed(2));
    label.setAttribute("x", (x + settings.padding).toFixed(2));
    const room = Math.max(0, width - 2 * settings.padding);
    label.textContent = fitLabel(settings.names[box.frame], room, textWidth);
  }
  part("reset").textContent = target.depth ? "Reset zoom" : "";
}

/**
 * The width that the boxes cover, with nested ones counted once.
 * @param {Drawn[]} boxes
 */
function coveredWidth(boxes) {
  let covered = 0n;
  let end = 0n;
  for (const box of boxes.sort((a, b) => Number(a.left - b.left) || a.depth - b.depth)) {
    if (box.right <= end) continue;
    covered += box.right - box.left;
    end = box.right;
  }
  return covered;
}

/** @param {string} query */
function searchImage(query) {
  const matches = settings.names.map(nameMatcher(query));
  const isMatch = (/** @type {Drawn} */ box) => query !== "" && box.depth > 0 && matches[box.frame];
  for (const box of drawnBoxes) box.group.classList.toggle("match", isMatch(box));
  const covered = coveredWidth(drawnBoxes.filter(isMatch));
  const share = percent(Number(covered), Number(drawnBoxes[0].right));
  const amount = settings.unit && ` (${grouped(covered, settings.decimals)} ${settings.unit})`;
  const caveat = settings.hasOmitted ? ", not counting frames too narrow to draw" : "";
  lastQuery = query;
  restingStatus = query ? `Matched: ${share}${amount}${caveat}` : firstStatus;
  part("status").textContent = restingStatus;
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
  part("frames").addEventListener("click", (event) => zoomImage(boxAt(event) ?? drawnBoxes[0]));
  window.addEventListener("keydown", onImageKey);
  window.addEventListener("mouseover", (event) => {
    part("status").textContent = boxAt(event)?.group.children[0].textContent ?? restingStatus;
  });
}

if (drawnBoxes.length) startImage();
