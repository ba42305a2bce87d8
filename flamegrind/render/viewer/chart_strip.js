// One strip of the flame chart: rows of boxes, of which only those in sight are drawn.
import { fitCaption } from "./captions.js";
import { element } from "./elements.js";

/** @import {ChartCall} from "./chart_calls.js" */
/** @import {Scene} from "./scene.js" */

const STRIP_ROW = 16;
const STRIP_MOST_ROWS = 400;

/**
 * Clears a canvas, and sizes it for the screen.
 * @param {HTMLCanvasElement} canvas
 * @param {number} height
 */
export function freshPen(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  return pen;
}

export class ChartStrip {
  /** @param {ChartCall[]} calls */
  constructor(calls) {
    this.calls = calls;
    this.canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
    this.from = 0;
    this.to = 1;
  }

  /** @param {MouseEvent} event */
  timeAt({ clientX }) {
    const { left, width } = this.canvas.getBoundingClientRect();
    return this.from + (this.to - this.from) * Math.min(Math.max((clientX - left) / width, 0), 1);
  }

  /** @param {MouseEvent} event */
  callAt(event) {
    const [time, row] = [this.timeAt(event), Math.floor(event.offsetY / STRIP_ROW)];
    return this.calls.find(({ start, end, depth }) => depth === row && start <= time && time < end);
  }

  /** Rows that have only slivers get no room, so that one deep moment does not part the lanes. */
  countRows() {
    const { from, to } = this;
    const least = (to - from) / this.canvas.clientWidth / 8;
    let rows = 1;
    for (const { start, end, depth } of this.calls)
      if (Math.min(end, to) - Math.max(start, from) >= least) rows = Math.max(rows, depth + 1);
    return rows;
  }

  /**
   * Returns how many rows were too deep to draw.
   * @param {Scene} scene
   * @param {(node: number) => string} colorOf
   */
  draw({ profile, search }, colorOf) {
    const { from, to, canvas } = this;
    const rows = this.countRows();
    const pen = freshPen(canvas, Math.min(rows, STRIP_MOST_ROWS) * STRIP_ROW);
    const [style, width] = [getComputedStyle(canvas), canvas.clientWidth];
    const [ink, match, matchInk] = ["--box-ink", "--match", "--match-ink"].map((name) =>
      style.getPropertyValue(name),
    );
    /** @type {number[]} */
    const drawnUpTo = [];
    for (const { start, end, depth, node, look } of this.calls) {
      const left = Math.max(((start - from) / (to - from)) * width, 0);
      const right = Math.min(((end - from) / (to - from)) * width, width);
      const isMatch = search?.isMatch[look];
      if (right <= left || (right <= drawnUpTo[depth] && !isMatch)) continue;
      const size = right - left > 3 ? right - left - 1 : Math.max(right - left, isMatch ? 1 : 0.5);
      drawnUpTo[depth] = left + size;
      const { names } = profile.frames[look];
      pen.fillStyle = isMatch ? match : colorOf(node);
      pen.fillRect(left, depth * STRIP_ROW, size, STRIP_ROW - 1);
      if (size < 20) continue;
      pen.fillStyle = isMatch ? matchInk : ink;
      const caption = fitCaption(names, size - 6, (text) => pen.measureText(text).width);
      pen.fillText(caption, left + 3, depth * STRIP_ROW + 11);
    }
    return Math.max(rows - STRIP_MOST_ROWS, 0);
  }
}
