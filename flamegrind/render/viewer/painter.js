// Paints placed boxes on the canvas.
import { statusOf } from "./amounts.js";
import { boxColors } from "./coloring.js";
import { fitCaption } from "./captions.js";

/** @import {Box} from "./boxes.js" */
/** @import {Placed} from "./layout.js" */
/** @import {Scene} from "./scene.js" */

export const ROW_HEIGHT = 20;
const CAPTION_PADDING = 4;
const FADED = 0.3;

export class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** @type {Map<string, Map<string, number>>} by font, then by text */
    this.textWidths = new Map();
    this.font = "";
    this.density = 1;
    this.style = { font: "", ink: "", sliver: "", match: "", matchInk: "", paper: "" };
  }

  /**
   * Clears the canvas, at the screen's own density.
   * @param {number} width
   * @param {number} height
   */
  start(width, height) {
    const { canvas } = this;
    this.density = devicePixelRatio;
    canvas.width = Math.round(width * this.density);
    canvas.height = Math.round(height * this.density);
    canvas.style.width = `${canvas.width / this.density}px`;
    canvas.style.height = `${canvas.height / this.density}px`;
    this.context.scale(this.density, this.density);
    this.context.textBaseline = "middle";
    this.font = "";
    const computed = getComputedStyle(canvas);
    const [ink, sliver, match, matchInk, paper] = [
      "box-ink",
      "sliver",
      "match",
      "match-ink",
      "paper",
    ].map((name) => computed.getPropertyValue(`--${name}`));
    this.style = { font: `12px ${computed.fontFamily}`, ink, sliver, match, matchInk, paper };
  }

  /**
   * @param {Scene} scene
   * @param {Placed[]} row
   * @param {number} top
   */
  paintRow(scene, row, top) {
    const { context, style } = this;
    const { search, hotPath, zoomed } = scene;
    const colorOf = boxColors(scene);
    for (const placed of row) {
      const { box, sliver } = placed;
      const area = this.areaOf(placed, top);
      const isMatch = !sliver && search?.matches(box);
      const isOffPath = hotPath.size > 0 && !hotPath.has(box);
      const strength = isOffPath && !isMatch ? FADED : box.depth < zoomed.depth ? 0.5 : 1;
      context.globalAlpha = strength;
      context.fillStyle = isMatch ? style.match : sliver ? style.sliver : colorOf(box);
      const isRounded = area[2] > 6;
      if (isRounded) {
        context.beginPath();
        context.roundRect(...area, 2);
        context.fill();
      } else {
        context.fillRect(...area);
      }
      if (sliver) {
        this.markMatches(scene, sliver, area);
        continue;
      }
      const status = isRounded ? statusOf(scene.profile, (column) => box.total(column)) : "";
      if (status === "removed") this.hatch(area);
      if (status === "new") this.outline(area, 1, style.ink);
      context.globalAlpha = Math.min(1, strength + 0.25);
      context.fillStyle = isMatch ? style.matchInk : style.ink;
      this.paintCaption(scene, box, area, status);
      context.globalAlpha = 1;
      if (box === scene.box || (!scene.box && box.depth && box.frame === scene.frame))
        this.outline(area, 2, style.ink);
    }
  }

  /**
   * Shows where in a sliver there is a match to zoom to.
   * @param {Scene} scene
   * @param {Box[]} sliver
   * @param {number[]} area
   */
  markMatches({ search, width: column, isBottomUp }, sliver, [left, top, width, height]) {
    if (!search) return;
    const scale = width / sliver.reduce((sum, box) => sum + box.total(column), 0);
    this.context.globalAlpha = 1;
    this.context.fillStyle = this.style.match;
    for (const box of sliver) {
      if (isBottomUp ? search.matches(box) : search.leadsToMatch(box))
        this.context.fillRect(Math.floor(left), top, 1, height);
      left += box.total(column) * scale;
    }
  }

  /**
   * The box's rectangle, on whole pixels of the screen, less the gap between boxes.
   * @param {Placed} placed
   * @param {number} top
   * @returns {[number, number, number, number]}
   */
  areaOf({ left, right }, top) {
    const snap = (/** @type {number} */ at) => Math.round(at * this.density) / this.density;
    const width = Math.max(snap(right) - snap(left), 1 / this.density);
    return [snap(left), snap(top), width > 3 ? width - snap(1) : width, snap(ROW_HEIGHT - 1)];
  }

  /**
   * @param {number[]} area
   * @param {number} thickness
   * @param {string} color
   */
  outline([left, top, width, height], thickness, color) {
    const inset = thickness / 2;
    this.context.lineWidth = thickness;
    this.context.strokeStyle = color;
    this.context.strokeRect(
      left + inset,
      top + inset,
      Math.max(0, width - thickness),
      height - thickness,
    );
  }

  /** @param {number[]} area */
  hatch([left, top, width, height]) {
    const { context } = this;
    context.save();
    context.clip();
    context.beginPath();
    for (let x = left - height - (left % 6); x < left + width; x += 6) {
      context.moveTo(x, top + height);
      context.lineTo(x + height, top);
    }
    context.globalAlpha *= 0.33;
    context.lineWidth = 2;
    context.strokeStyle = this.style.paper;
    context.stroke();
    context.restore();
  }

  /**
   * @param {Scene} scene
   * @param {Box} box
   * @param {number[]} area
   * @param {string} status
   */
  paintCaption(scene, box, [left, top, width, height], status) {
    const room = width - 2 * CAPTION_PADDING;
    if (room < 14) return;
    const { isInlined, names } = scene.profile.frames[box.look];
    this.setFont(
      `${isInlined ? "italic " : ""}${status === "new" ? "600 " : ""}${this.style.font}`,
    );
    const forms = box.nodes.length > 1 ? startUpNames(scene, box) : names;
    const marked = status === "new" ? forms.map((form) => `+ ${form}`) : forms;
    const caption = fitCaption(marked, room, (text) => this.widthOf(text));
    this.context.fillText(caption, left + CAPTION_PADDING, top + height / 2 + 0.5);
  }

  /** @param {string} font */
  setFont(font) {
    if (font !== this.font) this.context.font = this.font = font;
  }

  /** @param {string} text */
  widthOf(text) {
    const known = this.textWidths.get(this.font) ?? new Map();
    this.textWidths.set(this.font, known);
    if (!known.has(text)) known.set(text, this.context.measureText(text).width);
    return /** @type {number} */ (known.get(text));
  }
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
export function startUpNames({ profile }, box) {
  const names = box.looks.map((frame) => profile.frames[frame].shortName);
  return [
    `start-up: ${names.join(" › ")}`,
    `start-up: ${names[0]} … ${names.at(-1)} (${names.length} frames)`,
    `start-up (${names.length} frames)`,
    "start-up",
  ];
}
