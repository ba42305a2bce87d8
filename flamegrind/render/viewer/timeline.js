// The heap over time, as a stacked chart. Choosing a point shows the graph of what was live then.
import { button, byId, element, fill, frameName, shape, swatch } from "./elements.js";
import { findHolders } from "./hot_spots.js";
import { brief, grouped } from "./numbers.js";
import { reuse } from "./scene.js";

/** @import {Controller} from "./controller.js" */
/** @import {Scene} from "./scene.js" */

const BANDS = 5;
const BYTES = { unit: "bytes", decimals: 0 };
const INSTRUCTIONS = { unit: "instructions", decimals: 0 };

/**
 * The greatest holders, the longest-lasting lowest so that its shape is plain, and then the rest.
 * @param {Scene} scene
 */
function findBands({ tree, profile: { timeline } }) {
  const area = (/** @type {number[]} */ bytes) => bytes.reduce((sum, value) => sum + value, 0);
  const highest = timeline.reduce((most, { live }) => Math.max(most, live), 0);
  const bands = findHolders(tree)
    .filter(({ most }) => most > highest / 100)
    .slice(0, BANDS)
    .sort((a, b) => area(b.bytes) - area(a.bytes))
    .map(({ frame, bytes }, i) => ({ frame, bytes, color: `var(--band-${i})` }));
  const rest = timeline.map(({ live }, point) =>
    Math.max(0, live - area(bands.map(({ bytes }) => bytes[point]))),
  );
  return [...bands, { frame: 0, bytes: rest, color: "var(--sliver)" }];
}

/** @param {Scene} scene */
export function chosenPoint({ profile: { timeline }, state }) {
  if (state.point) return state.point - 1;
  if (state.metric === "peak") return timeline.findIndex((point) => point.isPeak);
  return state.metric === "live" ? timeline.length - 1 : -1;
}

export class Timeline {
  /**
   * @param {Controller} controller
   * @param {string} id of an element that holds an svg element and a list
   */
  constructor(controller, id) {
    this.controller = controller;
    this.section = byId(id);
    this.chart = /** @type {Element} */ (this.section.querySelector("svg"));
    this.list = /** @type {Element} */ (this.section.querySelector("ul"));
    this.margin = { left: 56, right: 8, top: 16, bottom: 18 };
    this.hovered = -1;
    new ResizeObserver(() => this.draw()).observe(this.chart);
    const pointOf = (/** @type {Event} */ event) =>
      this.pointAt(/** @type {MouseEvent} */ (event).clientX);
    this.chart.addEventListener("click", (event) => controller.setPoint(pointOf(event)));
    this.chart.addEventListener("mousemove", (event) => this.draw(pointOf(event)));
    this.chart.addEventListener("mouseleave", () => this.draw());
  }

  /** @param {boolean} isWanted */
  show(isWanted) {
    const { timeline } = this.controller.profile;
    this.section.hidden = !isWanted || timeline.length < 2 || !timeline.some((point) => point.live);
    this.draw();
  }

  /** @param {number} point */
  xOf(point) {
    const { timeline } = this.controller.profile;
    const share = timeline[point].instructions / (timeline[timeline.length - 1].instructions || 1);
    return (
      this.margin.left + share * (this.chart.clientWidth - this.margin.left - this.margin.right)
    );
  }

  /** @param {number} clientX */
  pointAt(clientX) {
    const x = clientX - this.chart.getBoundingClientRect().left;
    // The peak is often a spike among other points, so it attracts the pointer.
    const distances = this.controller.profile.timeline.map(
      ({ isPeak }, point) => Math.abs(this.xOf(point) - x) - (isPeak ? 4 : 0),
    );
    return distances.reduce(
      (best, distance, point) => (distance < distances[best] ? point : best),
      0,
    );
  }

  draw(hovered = -1) {
    if (this.section.hidden || !this.chart.clientWidth) return;
    const { scene } = this.controller;
    const { timeline } = scene.profile;
    const bands = reuse("bands", [scene.tree], () => findBands(scene));
    const most = timeline.reduce((highest, { live }) => Math.max(highest, live), 1);
    const floor = this.chart.clientHeight - this.margin.bottom;
    const yOf = (/** @type {number} */ bytes) => floor - (bytes / most) * (floor - this.margin.top);
    const xs = timeline.map((_, point) => this.xOf(point));
    let lower = timeline.map(() => 0);
    const areas = bands.map(({ bytes, color }) => {
      const upper = lower.map((level, point) => level + bytes[point]);
      const [top, bottom] = [upper, lower].map((levels) =>
        levels.map((level, i) => `${xs[i]},${yOf(level)}`),
      );
      lower = upper;
      return shape(this.chart, "polygon", {
        points: top.concat(bottom.reverse()).join(" "),
        fill: color,
      });
    });
    const outline = timeline.map(({ live }, point) => `${xs[point]},${yOf(live)}`).join(" ");
    const cursors = [chosenPoint(scene), hovered].map(
      (point, i) =>
        point >= 0 &&
        shape(this.chart, "path", {
          class: i ? "hovered" : "chosen",
          d: `M${xs[point]},${yOf(most)}V${floor}`,
        }),
    );
    fill(
      this.chart,
      this.axes(most, yOf),
      areas,
      shape(this.chart, "polyline", { points: outline }),
      cursors,
      this.peakMark(yOf),
    );
    this.listBands(bands, hovered >= 0 ? hovered : chosenPoint(scene));
  }

  /**
   * @param {number} most
   * @param {(bytes: number) => number} yOf
   */
  axes(most, yOf) {
    const { chart, margin } = this;
    const { timeline } = this.controller.profile;
    const right = chart.clientWidth - margin.right;
    const end = brief(timeline[timeline.length - 1].instructions, INSTRUCTIONS);
    return [
      ...[0, most / 2, most].flatMap((bytes) => [
        shape(chart, "path", { class: "grid", d: `M${margin.left},${yOf(bytes)}H${right}` }),
        shape(
          chart,
          "text",
          { x: margin.left - 6, y: yOf(bytes) + 4, "text-anchor": "end" },
          brief(bytes, BYTES),
        ),
      ]),
      shape(chart, "text", { x: margin.left, y: yOf(0) + 14 }, "start"),
      shape(
        chart,
        "text",
        { x: right, y: yOf(0) + 14, "text-anchor": "end" },
        `${end} instructions`,
      ),
    ];
  }

  /** @param {(bytes: number) => number} yOf */
  peakMark(yOf) {
    const { timeline } = this.controller.profile;
    const peak = timeline.findIndex((point) => point.isPeak);
    if (peak < 0) return [];
    const [x, y] = [this.xOf(peak), yOf(timeline[peak].live)];
    const isLeft = x < this.chart.clientWidth / 2;
    const label = {
      class: "peak",
      x: x + (isLeft ? 7 : -7),
      y: y - 4,
      "text-anchor": isLeft ? "start" : "end",
    };
    return [
      shape(this.chart, "circle", { class: "peak", cx: x, cy: y, r: 3.5 }),
      shape(this.chart, "text", label, `peak: ${grouped(timeline[peak].live)} bytes`),
    ];
  }

  /**
   * @param {ReturnType<typeof findBands>} bands
   * @param {number} chosen
   */
  listBands(bands, chosen) {
    const { profile } = this.controller;

    const items = bands.map(({ frame, bytes, color }) => {
      const point =
        chosen >= 0
          ? chosen
          : bytes.reduce((best, value, i) => (value > bytes[best] ? i : best), 0);
      const content = [
        swatch(color),
        frame ? frameName(profile.frames[frame]) : element("span", {}, "Everything else"),
      ];
      const amount = element("span.figure", {}, brief(bytes[point], BYTES));
      const reveal = () => this.controller.reveal(frame, { point: point + 1 });
      return element(
        "li",
        {},
        frame
          ? button(".row", {}, reveal, content, amount)
          : element("div.row", {}, content, amount),
      );
    });
    const at = profile.timeline[chosen];
    const caption = at
      ? `${brief(at.live, BYTES)} live after ${brief(at.instructions, INSTRUCTIONS)} instructions`
      : "The most that each held";
    fill(this.list, element("li.muted", {}, caption), items.reverse());
  }
}
