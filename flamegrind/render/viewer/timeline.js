// The heap over time, as a stacked chart. Choosing a point shows the graph of what was live then.
import { button, byId, element, fill, frameName, shape, swatch } from "./elements.js";
import { findHolders } from "./holders.js";
import { brief, grouped } from "./numbers.js";
import { reuse } from "./scene.js";

/** @import {Controller} from "./controller.js" */
/** @import {Scene} from "./scene.js" */

const BANDS = 5;
const BYTES = { unit: "bytes", decimals: 0 };
const INSTRUCTIONS = { unit: "instructions", decimals: 0 };

/**
 * The bytes at each point: the process's, or those of the chosen thread or focus.
 * @param {Scene} scene
 */
function levelsOf({ tree, profile, isNarrowed }) {
  return isNarrowed ? findHolders(tree).sums : profile.timeline.map(({ live }) => live);
}

/**
 * The greatest holders, the longest-lasting lowest so that its shape is plain, and then the rest.
 * @param {Scene} scene
 */
function findBands(scene) {
  const levels = levelsOf(scene);
  const area = (/** @type {number[]} */ bytes) => bytes.reduce((sum, value) => sum + value, 0);
  const highest = levels.reduce((most, level) => Math.max(most, level), 0);
  const bands = findHolders(scene.tree)
    .holders.filter(({ most }) => most > highest / 100)
    .slice(0, BANDS)
    .sort((a, b) => area(b.bytes) - area(a.bytes))
    .map(({ frame, bytes }, i) => ({ frame, bytes, color: `var(--band-${i})` }));
  const rest = levels.map((level, point) =>
    Math.max(0, level - area(bands.map(({ bytes }) => bytes[point]))),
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
    const { timeline } = this.controller.profile;
    // The peak is often a spike, and the end has no width, so both attract the pointer.
    const peak = timeline.findIndex((point) => point.isPeak);
    const near = [peak, timeline.length - 1].find((i) => i >= 0 && Math.abs(this.xOf(i) - x) < 4);
    return near ?? timeline.reduce((found, _, i) => (this.xOf(i) <= x ? i : found), 0);
  }

  draw(hovered = -1) {
    if (this.section.hidden || !this.chart.clientWidth) return;
    const { scene } = this.controller;
    const { timeline } = scene.profile;
    const bands = reuse("bands", [scene.tree], () => findBands(scene));
    const totals = levelsOf(scene);
    const most = totals.reduce((highest, total) => Math.max(highest, total), 1);
    const floor = this.chart.clientHeight - this.margin.bottom;
    const yOf = (/** @type {number} */ bytes) => floor - (bytes / most) * (floor - this.margin.top);
    const xs = timeline.map((_, point) => this.xOf(point));
    // A level lasts until the next point.
    const steps = (/** @type {number[]} */ levels) =>
      levels.flatMap((level, i) => [xs[i], xs[i + 1] ?? xs[i]].map((x) => `${x},${yOf(level)}`));
    let lower = timeline.map(() => 0);
    const areas = bands.map(({ bytes, color }) => {
      const upper = lower.map((level, point) => level + bytes[point]);
      const [top, bottom] = [upper, lower].map(steps);
      lower = upper;
      return shape(this.chart, "polygon", {
        points: top.concat(bottom.reverse()).join(" "),
        fill: color,
      });
    });
    const outline = steps(totals).join(" ");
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
    const listed = hovered >= 0 ? hovered : chosenPoint(scene);
    reuse(this.section.id, [bands, listed], () => this.listBands(bands, listed));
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
    const { scene } = this.controller;
    const bytes = levelsOf(scene)[peak];
    const [x, y] = [this.xOf(peak), yOf(bytes)];
    const name = scene.isNarrowed ? "at the process's peak" : "peak";
    const isLeft = x < this.chart.clientWidth / 2;
    const attributes = {
      class: "peak",
      x: x + (isLeft ? 7 : -7),
      y: y - 4,
      "text-anchor": isLeft ? "start" : "end",
    };
    return [
      shape(this.chart, "circle", { class: "peak", cx: x, cy: y, r: 3.5 }),
      shape(this.chart, "text", attributes, `${name}: ${grouped(bytes)} bytes`),
    ];
  }

  /**
   * @param {ReturnType<typeof findBands>} bands
   * @param {number} chosen
   */
  listBands(bands, chosen) {
    const { profile, scene } = this.controller;
    const bound = (/** @type {number} */ point) => (profile.unlistedAt(point) ? "≥ " : "");
    const items = bands.map(({ frame, bytes, color }) => {
      const point =
        chosen >= 0
          ? chosen
          : bytes.reduce((best, value, i) => (value > bytes[best] ? i : best), 0);
      const content = [
        swatch(color),
        frame ? frameName(profile.frames[frame]) : element("span", {}, "Everything else"),
      ];
      const sign = frame || scene.isNarrowed ? bound(point) : "";
      const amount = element("span.figure", {}, sign + brief(bytes[point], BYTES));
      const reveal = () => this.controller.reveal(frame, { point: point + 1, stretch: "" });
      return element(
        "li",
        {},
        frame
          ? button(".row", { "data-key": `holder ${frame}` }, reveal, content, amount)
          : element("div.row", {}, content, amount),
      );
    });
    const at = profile.timeline[chosen];
    const [sign, where] = scene.isNarrowed ? [at && bound(chosen), " in these stacks"] : ["", ""];
    const caption = at
      ? `${sign}${brief(levelsOf(scene)[chosen], BYTES)} live${where} after ${brief(at.instructions, INSTRUCTIONS)} instructions`
      : `The most that each held${where}`;
    fill(this.list, element("li.muted", {}, caption), items.reverse());
  }
}
