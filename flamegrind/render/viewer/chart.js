// The flame chart: the heap and a lane for each thread, on one clock. The stretch that is in sight
// is part of the reader's choices, and the rest of the page shows its costs.
import { Box } from "./boxes.js";
import { callsOfLane, laneTotals } from "./chart_calls.js";
import { ChartStrip, freshPen } from "./chart_strip.js";
import { boxColors } from "./coloring.js";
import { byId, element, fill } from "./elements.js";
import { brief, briefWithUnit, grouped } from "./numbers.js";
import { reuse } from "./scene.js";
import { findStartUpRows } from "./start_up.js";

/** @import {Controller} from "./controller.js" */
/** @import {Chart, Lane} from "./data.js" */
/** @import {Scene} from "./scene.js" */

const [CHART_AXIS_HEIGHT, CHART_HEAP_HEIGHT] = [16, 36];
const CHART_SHORTEST_STRETCH = 10;
const CHART_HELP =
  "Drag to select a stretch, or click a call. Ctrl+wheel, + and − zoom; Shift+drag, ← and → pan; 0 shows all.";

/** @param {Lane} lane */
function laneView(lane) {
  const [{ end, ran }, strip, note] = [laneTotals(lane), new ChartStrip([]), element("span")];
  const amount = briefWithUnit(ran, { unit: "instructions", decimals: 0 });
  const heading = element("h3", {}, lane.name, element("span.muted", {}, ` ${amount} in all`, note));
  return { lane, end, ran, strip, note, part: element("div", {}, heading, strip.canvas) };
}

export class FlameChart {
  /**
   * @param {Controller} controller
   * @param {Chart} chart
   */
  constructor(controller, chart) {
    this.controller = controller;
    this.chart = chart;
    this.heap = new ChartStrip([]);
    // The busiest come first, since a main thread often only waits.
    this.lanes = chart.lanes.map(laneView).sort((a, b) => b.ran - a.ran);
    this.end = this.lanes.reduce((latest, { end }) => Math.max(latest, end), 1);
    fill(byId("chart-heap"), this.heap.canvas);
    fill(
      byId("chart-lanes"),
      this.lanes.map(({ part }) => part),
    );
    this.describe();
    for (const strip of [this.heap, ...this.lanes.map((lane) => lane.strip)]) {
      this.listenToDrags(strip);
      this.listenToWheel(strip);
      strip.canvas.addEventListener("pointermove", (event) => this.describe(strip, event));
      strip.canvas.addEventListener("pointerleave", () => this.describe());
    }
    byId("chart").addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.draw(controller.scene)).observe(byId("chart-heap"));
  }

  /** The times at the left and at the right. */
  get range() {
    return this.controller.scene.stretch ?? [0, this.end];
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {"" | "moving"} [run]
   */
  view(from, to, run = "") {
    const length = Math.round(Math.min(Math.max(to - from, CHART_SHORTEST_STRETCH), this.end));
    const start = Math.round(Math.min(Math.max(from, 0), this.end - length));
    this.controller.setStretch(length < this.end ? `${start}-${start + length}` : "", run);
  }

  /**
   * @param {number} centre
   * @param {number} factor
   */
  zoom(centre, factor) {
    const [from, to] = this.range.map((time) => centre + (time - centre) * factor);
    this.view(from, to, "moving");
  }

  /** @param {number} share of what is in sight */
  pan(share) {
    const [from, to] = this.range;
    this.view(from + share * (to - from), to + share * (to - from), "moving");
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [{ key }, [from, to]] = [event, this.range];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "+" || key === "=") this.zoom((from + to) / 2, 0.5);
    else if (key === "-") this.zoom((from + to) / 2, 2);
    else if (key === "ArrowLeft") this.pan(-1 / 4);
    else if (key === "ArrowRight") this.pan(1 / 4);
    else if (key === "0") this.view(0, this.end);
    else if (key !== "ArrowUp" && key !== "ArrowDown") return; // those scroll the lanes
    event.stopPropagation();
  }

  /** @param {ChartStrip} strip */
  listenToDrags(strip) {
    const [{ canvas }, band] = [strip, byId("chart-band")];
    /** @type {PointerEvent | null} */
    let first = null;
    const letGo = () => ([first, band.hidden] = [null, true]);
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      first = event;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointercancel", letGo);
    canvas.addEventListener("pointermove", (event) => {
      if (first?.shiftKey) {
        this.pan((first.clientX - event.clientX) / canvas.clientWidth);
        first = event;
      } else if (first) {
        const left = Math.min(first.clientX, event.clientX) - canvas.getBoundingClientRect().left;
        band.hidden = false;
        band.style.left = `${left}px`;
        band.style.width = `${Math.abs(first.clientX - event.clientX)}px`;
      }
    });
    canvas.addEventListener("pointerup", (event) => {
      const start = first;
      letGo();
      byId("chart-lanes").focus({ preventScroll: true });
      if (!start || start.shiftKey) return;
      const [times, call] = [[strip.timeAt(start), strip.timeAt(event)], strip.callAt(event)];
      if (Math.abs(start.clientX - event.clientX) > 3)
        this.view(Math.min(...times), Math.max(...times));
      else if (call) this.view(call.start, call.end);
    });
  }

  /** @param {ChartStrip} strip */
  listenToWheel(strip) {
    strip.canvas.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) this.zoom(strip.timeAt(event), 1.004 ** event.deltaY);
      else if (Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
      else this.pan(event.deltaX / strip.canvas.clientWidth);
      event.preventDefault();
    });
  }

  /**
   * @param {ChartStrip} [strip]
   * @param {MouseEvent} [event]
   */
  describe(strip, event) {
    const call = event && strip?.callAt(event);
    const { shortest } = this.chart;
    const name = call && this.controller.profile.frames[call.look].name;
    fill(
      byId("chart-status"),
      call
        ? `${grouped(call.ran)} instructions, from ${grouped(call.start)}: ${name}`
        : [shortest > 1 && `Calls of ${grouped(shortest)} instructions or more. `, CHART_HELP],
    );
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {(time: number) => number} across
   */
  drawAxis(pen, across) {
    const [from, to] = this.range;
    const least = ((to - from) * (pen.measureText(grouped(to)).width + 24)) / across(to);
    const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
    const tick = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    for (let time = Math.ceil(from / tick) * tick; time < to; time += tick) {
      pen.fillRect(across(time), 0, 1, CHART_AXIS_HEIGHT - 2);
      const [text, left] = [grouped(time), across(time) + 4];
      if (left + pen.measureText(text).width < across(to)) pen.fillText(text, left, 11);
    }
  }

  drawHeap() {
    const [[from, to], { canvas }] = [this.range, this.heap];
    const { timeline } = this.controller.profile;
    const peak = timeline.reduce((most, { live }) => Math.max(most, live), 0);
    const floor = CHART_AXIS_HEIGHT + (peak && CHART_HEAP_HEIGHT);
    const [pen, style] = [freshPen(canvas, floor), getComputedStyle(canvas)];
    const across = (/** @type {number} */ time) =>
      Math.min(Math.max((time - from) / (to - from), 0), 1) * canvas.clientWidth;
    pen.fillStyle = style.getPropertyValue("--muted");
    this.drawAxis(pen, across);
    if (!peak) return;
    // A level lasts until the next point.
    timeline.forEach(({ instructions, live }, i) => {
      const [left, right] = [instructions, timeline[i + 1]?.instructions ?? this.end].map(across);
      pen.rect(left, floor, right - left, (-CHART_HEAP_HEIGHT * live) / peak);
    });
    pen.fillStyle = style.getPropertyValue("--sliver");
    pen.fill();
    pen.fillStyle = style.color;
    pen.fillText(`Live heap, up to ${brief(peak, { unit: "bytes", decimals: 0 })}`, 3, floor - 5);
  }

  /** @param {Scene} scene */
  draw(scene) {
    if (!byId("chart-heap").clientWidth) return;
    const [from, to] = ([this.heap.from, this.heap.to] = this.range);
    this.drawHeap();
    // The chart only counts instructions, so a call takes the colour of its stack in the graph.
    const colorOfBox = boxColors(scene);
    const colorOf = (/** @type {number} */ node) => colorOfBox(new Box(scene.tree, null, [node]));
    for (const { strip, note, part } of this.lanes) {
      [strip.from, strip.to] = [from, to];
      part.hidden = !strip.calls.some(({ start, end }) => start < to && end > from);
      const tooDeep = part.hidden ? 0 : strip.draw(scene, colorOf);
      fill(note, tooDeep > 0 && `, without its ${grouped(tooDeep)} deepest rows`);
    }
  }

  /** @param {Scene} scene */
  show(scene) {
    const { tree, state, search, isDark } = scene;
    byId("chart").hidden = !state.chart;
    if (!state.chart) return;
    reuse("calls", [tree, state.startup], () => {
      const leftOut = new Set(state.startup ? [] : [...findStartUpRows(tree).values()].flat());
      for (const { strip, lane } of this.lanes) strip.calls = callsOfLane(tree, lane, leftOut);
    });
    const inputs = [tree, state.startup, state.stretch, state.color, search, isDark];
    reuse("chart", inputs, () => this.draw(scene));
  }
}
