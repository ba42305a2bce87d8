// One strip of the flame chart: rows of boxes, of which only those in sight are drawn.
import { element } from "./elements.js";

/** @import {ChartBox, ChartData} from "./chart_calls.js" */

const STRIP_ROW = 15;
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
  pen.font = `11px ${getComputedStyle(canvas).getPropertyValue("--mono")}`;
  return pen;
}

export class ChartStrip {
  /**
   * @param {ChartData} chart
   * @param {ChartBox[]} boxes
   */
  constructor(chart, boxes) {
    this.chart = chart;
    this.boxes = boxes;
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
  boxAt(event) {
    const [time, row] = [this.timeAt(event), Math.floor(event.offsetY / STRIP_ROW)];
    return this.boxes.find(({ start, end, depth }) => depth === row && start <= time && time < end);
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {boolean} isDark
   */
  draw(from, to, isDark) {
    [this.from, this.to] = [from, to];
    // Rows that have only slivers get no room, so that one deep moment does not part the lanes.
    const least = (to - from) / this.canvas.clientWidth;
    let rows = 1;
    for (const { start, end, depth } of this.boxes)
      if (Math.min(end, to) - Math.max(start, from) >= least / 8) rows = Math.max(rows, depth + 1);
    const pen = freshPen(this.canvas, Math.min(rows, STRIP_MOST_ROWS) * STRIP_ROW);
    const ink = getComputedStyle(this.canvas).getPropertyValue("--box-ink");
    const [width, letter] = [this.canvas.clientWidth, pen.measureText("m").width];
    /** @type {number[]} */
    const drawnUpTo = [];
    for (const { start, end, depth, frame } of this.boxes) {
      const left = Math.max(((start - from) / (to - from)) * width, 0);
      const right = Math.min(((end - from) / (to - from)) * width, width);
      if (right <= left || right <= drawnUpTo[depth]) continue;
      const size = right - left > 3 ? right - left - 1 : Math.max(right - left, 0.5);
      drawnUpTo[depth] = left + size;
      const { names, colors } = this.chart.frames[frame];
      pen.fillStyle = colors[Number(isDark)];
      pen.fillRect(left, depth * STRIP_ROW, size, STRIP_ROW - 1);
      const room = Math.floor((size - 6) / letter);
      if (room < 3) continue;
      const name = names.find(({ length }) => length <= room);
      pen.fillStyle = ink;
      pen.fillText(name ?? `${names.at(-1)?.slice(0, room - 1)}…`, left + 3, depth * STRIP_ROW + 11);
    }
  }
}
