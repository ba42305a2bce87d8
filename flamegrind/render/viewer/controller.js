// Holds the reader's choices, changes them, and has every part of the page show the result.
import { ViewHistory } from "./history.js";
import { keepingFocus } from "./keyboard_focus.js";
import { Scene } from "./scene.js";
import { findBoxes } from "./search.js";

/** @import {Box} from "./boxes.js" */
/** @import {Place, Profile} from "./profile.js" */
/** @import {State} from "./state.js" */

/**
 * The outermost boxes of a function, widest first.
 * @param {Scene} scene
 * @param {number} frame
 */
function boxesOf({ profile, root, width }, frame) {
  const isMarked = profile.frames.map((each) => each.function === frame);
  return findBoxes(root, isMarked, width);
}

/**
 * The box of another thread that is most like one: of its function, and with the same callers as
 * far as can be.
 * @param {Scene} scene
 * @param {Box} box
 */
function counterpartIn(scene, box) {
  const callers = box.path.map(({ frame }) => frame).reverse();
  const likeness = (/** @type {Box} */ other) =>
    other.path.reverse().findIndex(({ frame }, i) => !frame || frame !== callers[i]);
  return boxesOf(scene, box.frame).sort((a, b) => likeness(b) - likeness(a))[0];
}

export class Controller {
  /** @param {Profile} profile */
  constructor(profile) {
    this.profile = profile;
    this.history = new ViewHistory(profile);
    this.scene = new Scene(profile, this.history.read());
    /** The zoom that the reader chose. Showing a narrow match changes the zoom, but not this. */
    this.chosenZoom = this.state.zoom;
    /** How often a link has asked for the source view. */
    this.sourceRequests = 0;
    /** @type {((scene: Scene) => void)[]} */
    this.parts = [];
    addEventListener("popstate", () => {
      this.show(this.history.restore(this.state));
      this.chosenZoom = this.state.zoom;
    });
  }

  get state() {
    return this.scene.state;
  }

  /** @param {State} state */
  show(state = this.state) {
    keepingFocus(() => {
      this.scene = new Scene(this.profile, state);
      for (const part of this.parts) part(this.scene);
    });
  }

  /**
   * @param {Partial<State>} changes
   * @param {"" | "typing" | "matches" | "choosing" | "moving"} [run] Back undoes a run of these at once
   */
  change(changes, run = "") {
    const last = this.state;
    if (run !== "matches") this.chosenZoom = changes.zoom ?? this.chosenZoom;
    this.show({ ...last, ...changes });
    this.history.record(last, this.state, run);
  }

  /** @param {"icicle" | "chart" | "types" | "inlined" | "recursion" | "libraries" | "interpreter" | "native" | "startup" | "source" | "details"} key */
  toggle(key) {
    this.change({ [key]: !this.state[key] });
  }

  /** @param {string} metric */
  setMetric(metric) {
    this.change({ metric, point: 0, stretch: "" });
  }

  /**
   * @param {string} stretch
   * @param {"" | "moving"} [run]
   */
  setStretch(stretch, run = "") {
    if (stretch !== this.state.stretch) this.change({ stretch, metric: "cpu", point: 0 }, run);
  }

  /**
   * The zoom stays: it means nothing in the other graph, and is there again on the way back.
   * @param {string} view
   */
  setView(view) {
    if (view === this.state.view) return;
    const isVisit = [view, this.state.view].includes("functions");
    this.change({ view, box: isVisit ? this.state.box : "", function: this.scene.frame });
  }

  /**
   * The zoom and the choice follow their functions into the other thread.
   * @param {number} thread
   */
  setThread(thread) {
    const { box, zoomed, frame, isBottomUp } = this.scene;
    const next = new Scene(this.profile, { ...this.state, thread });
    const follow = (/** @type {Box | null} */ old) => {
      if (!old?.parent) return undefined;
      const same = next.root.find(old.address);
      if (same.frame === old.frame && same.total(next.width)) return same;
      return isBottomUp ? undefined : counterpartIn(next, old);
    };
    const [newBox, newZoom] = [follow(box), follow(zoomed)];
    const holdsBox =
      newZoom && (!newBox || newBox.path.includes(newZoom) || newZoom.path.includes(newBox));
    const isThread = this.profile.frames[frame].kind === "thread";
    this.change({
      thread,
      zoom: holdsBox ? newZoom.address : "",
      box: newBox?.address ?? "",
      function: isThread ? 0 : frame,
    });
  }

  /**
   * Zooms in or out only as far as it must to show the box.
   * @param {Box} box
   * @param {"matches" | "choosing"} [run]
   */
  select(box, run = "choosing") {
    const { width, root } = this.scene;
    const path = box.path;
    const address = run === "matches" ? this.chosenZoom : this.state.zoom;
    const start = this.scene.nearestDrawn(root.find(address));
    const shared = start.path.filter((each, depth) => each === path[depth]);
    let zoomed = shared.includes(box) ? start : shared[shared.length - 1];
    if (box.total(width) < zoomed.total(width) / 200)
      zoomed = path.find((each) => each.total(width) <= box.total(width) * 20) ?? box;
    const zoom = zoomed === start ? address : zoomed.address;
    this.change({ zoom, box: box.address, function: 0, line: "" }, run);
  }

  /** @param {Box} box */
  zoomTo(box) {
    this.change({ zoom: box.address, box: box.address, function: 0, line: "" });
  }

  /**
   * @param {number} frame
   * @param {"" | "choosing"} [run]
   */
  selectFunction(frame, run = "") {
    this.change({ box: "", function: frame, line: "" }, run);
  }

  /**
   * Zooms to a function's widest box in a metric.
   * @param {number} frame
   * @param {Partial<State>} [changes]
   */
  reveal(frame, changes = {}) {
    const view = "top-down";
    const scene = new Scene(this.profile, { ...this.state, ...changes, view });
    const address = boxesOf(scene, frame)[0]?.address ?? "";
    this.change({ line: "", ...changes, view, zoom: address, box: address, function: frame });
  }

  /** @param {number} step 1 for the next match, -1 for the previous */
  stepThroughMatches(step) {
    const { search, box } = this.scene;
    if (!search?.boxes.length || this.state.view === "functions") return;
    const at = box ? search.boxes.indexOf(box) : -1;
    const next = at < 0 ? Math.min(step, 0) : (at + step) % search.boxes.length;
    this.select(/** @type {Box} */ (search.boxes.at(next)), "matches");
  }

  /** @param {number} frame */
  focus(frame) {
    if (frame) this.change({ focus: frame, zoom: "", box: "", function: frame });
  }

  /** @param {number} frame */
  hide(frame) {
    const hide = [...new Set([...this.scene.tree.filters.hidden, frame])].join(".");
    const focus = this.state.focus === frame ? 0 : this.state.focus;
    if (frame) this.change({ hide, focus, box: "", function: 0 });
  }

  clearFilters() {
    const { focus, hide, thread, inlined, recursion, libraries } = this.history.defaults;
    this.change({ focus, hide, thread, inlined, recursion, libraries });
  }

  toggleHotPath() {
    const hot = !this.state.hot;
    this.change(hot ? { hot, box: this.scene.hottest().address, function: 0 } : { hot });
  }

  toggleTheme() {
    this.change({ theme: this.scene.isDark ? "light" : "dark" });
  }

  /**
   * @param {Place} place
   * @param {Partial<State>} changes
   */
  showSource(place, changes) {
    this.sourceRequests++;
    this.change({ ...changes, source: true, line: `${place.line}:${place.file}` });
  }

  /** @param {number} index of the timeline */
  setPoint(index) {
    const { timeline } = this.profile;
    if (index in timeline) this.change({ point: index + 1, stretch: "" });
  }
}
