// The flame chart: a lane for each thread and the heap on one clock, with the flame graph of the
// stretch that is in sight.
import { callsOfLane, graphBetween } from "./chart_calls.js";
import { ChartStrip, freshPen } from "./chart_strip.js";
import { button, byId, element, fill } from "./elements.js";
import { brief, grouped } from "./numbers.js";

/** @import {ChartData} from "./chart_calls.js" */
/** @import {Controller} from "./controller.js" */

const CHART_HEAP_HEIGHT = 64;
const CHART_HELP =
  "Drag to select a stretch, or click a call. Ctrl+wheel or + and − zoom; Shift+drag or ← → pan; 0 shows all.";

class FlameChart {
  /**
   * @param {Controller} controller
   * @param {ChartData} chart
   */
  constructor(controller, chart) {
    this.controller = controller;
    this.chart = chart;
    this.lanes = chart.lanes.map(({ steps }) => new ChartStrip(chart, callsOfLane(chart, steps)));
    this.heap = new ChartStrip(chart, []);
    this.graph = new ChartStrip(chart, []);
    this.end = this.lanes.reduce((end, { boxes }) => Math.max(end, boxes.at(-1)?.end ?? 0), 1);
    this.from = 0;
    this.to = this.end;
    const lanes = this.lanes.flatMap(({ canvas }, i) => [
      element("h3", {}, chart.lanes[i].name),
      canvas,
    ]);
    fill(byId("chart-heap"), this.heap.canvas);
    fill(byId("chart-lanes"), lanes);
    fill(byId("chart-graph"), this.graph.canvas);
    fill(byId("chart-status"), CHART_HELP);
    for (const strip of [this.heap, ...this.lanes]) this.listenToPointer(strip);
    for (const strip of [this.graph, ...this.lanes])
      strip.canvas.addEventListener("pointermove", (event) => this.describe(strip, event));
    byId("chart-all").addEventListener("click", () => this.view(0, this.end));
    byId("chart").addEventListener("keydown", ({ key }) => this.press(key));
    addEventListener("resize", () => byId("chart").hasAttribute("open") && this.draw());
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  view(from, to) {
    const length = Math.round(Math.min(Math.max(to - from, 10), this.end));
    this.from = Math.round(Math.min(Math.max(from, 0), this.end - length));
    this.to = this.from + length;
    this.draw();
  }

  /**
   * @param {number} centre
   * @param {number} factor
   */
  zoom(centre, factor) {
    this.view(centre + (this.from - centre) * factor, centre + (this.to - centre) * factor);
  }

  /** @param {number} distance */
  pan(distance) {
    this.view(this.from + distance, this.to + distance);
  }

  /** @param {string} key */
  press(key) {
    const length = this.to - this.from;
    if (key === "+" || key === "=") this.zoom(this.from + length / 2, 0.5);
    else if (key === "-") this.zoom(this.from + length / 2, 2);
    else if (key === "ArrowLeft") this.pan(-length / 4);
    else if (key === "ArrowRight") this.pan(length / 4);
    else if (key === "0") this.view(0, this.end);
  }

  /** @param {ChartStrip} strip */
  listenToPointer(strip) {
    const [{ canvas }, band] = [strip, byId("chart-band")];
    /** @type {PointerEvent | null} */
    let first = null;
    canvas.addEventListener("pointerdown", (event) => {
      first = event;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (first?.shiftKey) {
        this.pan(strip.timeAt(first) - strip.timeAt(event));
        first = event;
      } else if (first) {
        band.hidden = false;
        band.style.left = `${Math.min(first.clientX, event.clientX)}px`;
        band.style.width = `${Math.abs(first.clientX - event.clientX)}px`;
      }
    });
    canvas.addEventListener("pointerup", (event) => {
      const start = first;
      [first, band.hidden] = [null, true];
      if (!start || start.shiftKey) return;
      const [times, call] = [[strip.timeAt(start), strip.timeAt(event)], strip.boxAt(event)];
      if (Math.abs(start.clientX - event.clientX) > 3)
        this.view(Math.min(...times), Math.max(...times));
      else if (call) this.view(call.start, call.end);
    });
    canvas.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) this.zoom(strip.timeAt(event), 1.004 ** event.deltaY);
      else if (Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
      else this.pan(((this.to - this.from) * event.deltaX) / canvas.clientWidth);
      event.preventDefault();
    });
  }

  /**
   * @param {ChartStrip} strip
   * @param {MouseEvent} event
   */
  describe(strip, event) {
    const box = strip.boxAt(event);
    const when = box && strip !== this.graph ? `, from ${grouped(box.start)}` : "";
    const name = box && this.chart.frames[box.frame].names[0];
    fill(byId("chart-status"), box ? `${grouped(box.ran)} instructions${when}: ${name}` : CHART_HELP);
  }

  drawHeap() {
    const { from, to, heap } = this;
    const points = this.chart.heap;
    [heap.from, heap.to] = [from, to];
    const pen = freshPen(heap.canvas, CHART_HEAP_HEIGHT);
    const [width, style] = [heap.canvas.clientWidth, getComputedStyle(heap.canvas)];
    const peak = points.reduce((most, value, i) => (i % 2 ? Math.max(most, value) : most), 0);
    const across = (/** @type {number} */ time) => ((time - from) / (to - from)) * width;
    pen.moveTo(across(0), CHART_HEAP_HEIGHT);
    for (let i = 0; i < points.length; i += 2)
      for (const live of [points[i - 1] ?? 0, points[i + 1]])
        pen.lineTo(across(points[i]), CHART_HEAP_HEIGHT - (46 * live) / (peak || 1));
    pen.lineTo(across(points.at(-2) ?? 0), CHART_HEAP_HEIGHT);
    pen.fillStyle = style.getPropertyValue("--band-1");
    pen.fill();
    pen.fillStyle = style.getPropertyValue("--muted");
    const step = 10 ** Math.floor(Math.log10(to - from));
    const tick = (to - from) / step < 3 ? Math.max(step / 2, 1) : step;
    for (let time = Math.ceil(from / tick) * tick; time < to; time += tick) {
      pen.fillRect(across(time), 0, 1, 14);
      pen.fillText(grouped(time), across(time) + 4, 11);
    }
    fill(byId("chart-peak"), `Live heap, up to ${brief(peak, { unit: "bytes", decimals: 0 })}`);
  }

  draw() {
    const { from, to, graph, chart } = this;
    const { isDark } = this.controller.scene;
    this.drawHeap();
    for (const lane of this.lanes) lane.draw(from, to, isDark);
    graph.boxes = graphBetween(chart, from, to);
    graph.draw(0, graph.boxes[0].ran || 1, isDark);
    const merging = `Calls of under ${grouped(chart.shortest)} instructions are part of their callers.`;
    fill(
      byId("chart-range"),
      `Instructions ${grouped(from)} to ${grouped(to)}. `,
      chart.shortest > 1 && merging,
    );
  }
}

/**
 * Adds the button that opens the chart.
 * @param {Controller} controller
 * @param {ChartData | null} chart
 */
export function startChart(controller, chart) {
  if (!chart) return;
  /** @type {FlameChart | undefined} */
  let view;
  const open = () => {
    /** @type {HTMLDialogElement} */ (byId("chart")).showModal();
    view ??= new FlameChart(controller, chart);
    view.draw();
  };
  const attributes = { id: "open-chart", title: "What ran when" };
  byId("switches").prepend(button("", attributes, open, "Time order"));
}
