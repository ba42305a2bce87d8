// The flame graph: scrolling, zooming, the pointer and the tooltip. The canvas is only as large as
// the window, and an empty element above it does the scrolling.
import { describeBox } from "./amounts.js";
import { rateOf } from "./coloring.js";
import { baseName, byId, element, fill } from "./elements.js";
import { placeBoxes, stretchOf } from "./layout.js";
import { rounded } from "./numbers.js";
import { Painter, ROW_HEIGHT, startUpNames } from "./painter.js";

/** @import {Box} from "./boxes.js" */
/** @import {Controller} from "./controller.js" */
/** @import {Placed, Stretch} from "./layout.js" */
/** @import {Scene} from "./scene.js" */

const ZOOM_MILLISECONDS = 160;
const FRAME_MILLISECONDS = 16;

export class Graph {
  /** @param {Controller} controller */
  constructor(controller) {
    this.controller = controller;
    this.scene = controller.scene;
    this.scroller = byId("graph");
    this.painter = new Painter(/** @type {HTMLCanvasElement} */ (byId("canvas")));
    /** @type {Placed[][]} */
    this.rows = [];
    /** @type {Stretch} */
    this.stretch = { left: 0, right: 0 };
    this.animation = 0;
    this.height = 0;
    new ResizeObserver(() => this.draw()).observe(this.scroller);
    addEventListener("resize", () => this.draw());
    this.scroller.addEventListener("scroll", () => this.paint());
    this.scroller.addEventListener("mousemove", (event) => this.hover(event));
    this.scroller.addEventListener("mouseleave", () => this.hover(null));
    this.scroller.addEventListener("click", (event) => {
      const placed = this.placedAt(event);
      if (placed) controller.zoomTo(placed.box);
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    const last = this.scene;
    this.scene = scene;
    cancelAnimationFrame(this.animation);
    this.hover(null);
    byId("stage").hidden = scene.state.view === "functions";
    byId("empty").hidden = scene.root.total(scene.width) > 0;
    this.scroller.classList.toggle("icicle", scene.state.icicle);
    const [from, to] = [this.stretch, stretchOf(scene, scene.zoomed)];
    const isSameGraph = last.root === scene.root && last.width === scene.width;
    this.stretch = to;
    this.place();
    const hasMoved = last.zoomed !== scene.zoomed || last.box !== scene.box;
    const isResized = this.height !== this.scroller.clientHeight;
    this.height = this.scroller.clientHeight;
    if (hasMoved || isResized || last.state.icicle !== scene.state.icicle)
      this.scrollTo(scene.box ?? scene.zoomed);
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (isSameGraph && last.zoomed !== scene.zoomed && !isStill) this.animate(from, to);
    else this.paint();
  }

  /**
   * @param {Stretch} from
   * @param {Stretch} to
   */
  animate(from, to) {
    let start = 0;
    // The width changes by a steady factor, and the edges keep pace with it.
    const [first, last] = [from.right - from.left, to.right - to.left];
    const step = (/** @type {number} */ now) => {
      start ||= now - FRAME_MILLISECONDS;
      const time = Math.min(1, (now - start) / ZOOM_MILLISECONDS);
      const eased = 1 - (1 - time) ** 2;
      const width = first * (last / first) ** eased;
      const progress = first === last ? eased : (width - first) / (last - first);
      const left = from.left + (to.left - from.left) * progress;
      this.stretch = time < 1 ? { left, right: left + width } : to;
      this.rows = placeBoxes(this.scene, this.stretch, this.scroller.clientWidth);
      this.paint();
      if (time < 1) this.animation = requestAnimationFrame(step);
    };
    this.animation = requestAnimationFrame(step);
  }

  /** How far the view is scrolled from the root, in pixels. */
  get offset() {
    return Math.abs(this.scroller.scrollTop);
  }

  /**
   * Brings a box into view, with some of what lies beyond it.
   * @param {Box} box
   */
  scrollTo(box) {
    const { clientHeight } = this.scroller;
    const beyond = Math.min(
      box === this.scene.zoomed ? clientHeight * 0.6 : 0,
      clientHeight - ROW_HEIGHT,
    );
    const least = (box.depth + 1) * ROW_HEIGHT + beyond - clientHeight;
    const offset = Math.min(Math.max(this.offset, least), Math.max(0, box.depth - 1) * ROW_HEIGHT);
    this.scroller.scrollTop = this.scene.state.icicle ? offset : -offset;
  }

  place() {
    this.rows = placeBoxes(this.scene, this.stretch, this.scroller.clientWidth);
    byId("extent").style.height = `${this.rows.length * ROW_HEIGHT}px`;
  }

  draw() {
    this.place();
    this.paint();
  }

  /** @param {number} depth */
  topOf(depth) {
    const fromRoot = depth * ROW_HEIGHT - this.offset;
    return this.scene.state.icicle ? fromRoot : this.scroller.clientHeight - ROW_HEIGHT - fromRoot;
  }

  paint() {
    const { clientWidth, clientHeight } = this.scroller;
    this.painter.start(clientWidth, clientHeight);
    const end = Math.min(this.rows.length, Math.ceil((this.offset + clientHeight) / ROW_HEIGHT));
    for (let depth = Math.floor(this.offset / ROW_HEIGHT); depth < end; depth++)
      this.painter.paintRow(this.scene, this.rows[depth], this.topOf(depth));
    byId("beyond").hidden = end === this.rows.length;
    fill(
      byId("beyond"),
      `${this.scene.state.icicle ? "↓" : "↑"} ${rounded(this.rows.length - end)} more`,
    );
  }

  /** @param {MouseEvent} event */
  placedAt({ clientX, clientY }) {
    const { left, top } = this.scroller.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    const fromRoot = this.offset + (this.scene.state.icicle ? y : this.scroller.clientHeight - y);
    const row = this.rows[Math.floor(fromRoot / ROW_HEIGHT)];
    const placed = row?.find((each) => each.left <= x && x < each.right);
    if (!placed?.sliver) return placed;
    // Within a sliver the pointer still picks a box, by its place in the run.
    let rest =
      ((x - placed.left) / this.scroller.clientWidth) * (this.stretch.right - this.stretch.left);
    const box = placed.sliver.find((each) => (rest -= each.total(this.scene.width)) < 0);
    return { ...placed, box: box ?? placed.box };
  }

  /** @param {MouseEvent | null} event */
  hover(event) {
    const [tooltip, marker] = [byId("tooltip"), byId("marker")];
    const placed = event && this.placedAt(event);
    tooltip.hidden = marker.hidden = !placed;
    this.scroller.style.cursor = placed ? "pointer" : "";
    if (!event || !placed) return;
    const [left, top, width, height] = this.painter.areaOf(placed, this.topOf(placed.box.depth));
    marker.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    fill(tooltip, this.tooltipOf(placed.box));
    const below = event.clientY + 18;
    const fitsBelow = below + tooltip.offsetHeight < innerHeight;
    tooltip.style.top = `${fitsBelow ? below : Math.max(0, event.clientY - tooltip.offsetHeight - 14)}px`;
    tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 8))}px`;
  }

  /** @param {Box} box */
  tooltipOf(box) {
    const { scene } = this;
    const { name, category, isInlined, place, object } = scene.profile.frames[box.look];
    const where = [
      category.title,
      isInlined && "inlined",
      place && `${baseName(place.file)}:${place.line}`,
      baseName(object),
    ];
    const isOneFrame = box.depth > 0 && box.nodes.length === 1;
    const rate = rateOf(scene)?.(box);
    return [
      element("code", {}, box.nodes.length > 1 ? startUpNames(scene, box)[0] : name),
      isOneFrame && element("p.muted", {}, where.filter(Boolean).join(" · ")),
      describeBox(scene, box),
      rate !== undefined &&
        element("p", {}, `${rounded(rate)} ${scene.state.color} per 1,000 instructions`),
    ];
  }
}
