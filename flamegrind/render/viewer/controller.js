// Holds the reader's choices, changes them, and has every part of the page show the result.
import { Scene } from "./scene.js";
import { findBoxes } from "./search.js";
import { defaultState, fromFragment, toFragment } from "./state.js";

/** @import {Box} from "./boxes.js" */
/** @import {Place, Profile} from "./profile.js" */
/** @import {State} from "./state.js" */

/** The browser's Back button undoes a change of one of these. */
const STEPS = /** @type {const} */ (["zoom", "focus", "hide", "view", "metric"]);

export class Controller {
  /** @param {Profile} profile */
  constructor(profile) {
    this.profile = profile;
    this.defaults = defaultState(profile);
    this.scene = new Scene(profile, fromFragment(location.hash.slice(1), profile));
    /** @type {((scene: Scene) => void)[]} */
    this.parts = [];
    addEventListener("popstate", () => this.show(fromFragment(location.hash.slice(1), profile)));
  }

  get state() {
    return this.scene.state;
  }

  /** @param {State} state */
  show(state = this.state) {
    // Parts rebuild their elements, so the keyboard's focus is found again by its key.
    const key = /** @type {HTMLElement | null} */ (document.activeElement)?.dataset.key;
    this.scene = new Scene(this.profile, state);
    for (const part of this.parts) part(this.scene);
    const focused = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  /** @param {Partial<State>} changes */
  change(changes) {
    const state = { ...this.state, ...changes };
    const isStep = STEPS.some((key) => state[key] !== this.state[key]);
    this.show(state);
    try {
      const url = `${location.href.split("#")[0]}#${toFragment(state, this.defaults)}`;
      history[isStep ? "pushState" : "replaceState"](null, "", url);
    } catch {
      // Sandboxed previews allow no history. The page works without it.
    }
  }

  /** @param {"icicle" | "inlined" | "recursion" | "libraries" | "startup" | "source" | "details"} key */
  toggle(key) {
    this.change({ [key]: !this.state[key] });
  }

  /** @param {string} metric */
  setMetric(metric) {
    this.change({ metric, point: 0 });
  }

  /** @param {string} view */
  setView(view) {
    if (view === this.state.view) return;
    this.change({ view, zoom: "", box: "", function: this.scene.frame });
  }

  /**
   * Zooms in or out only as far as it must to show the box.
   * @param {Box} box
   */
  select(box) {
    const { width } = this.scene;
    const path = box.path;
    let { zoomed } = this.scene;
    if (!path.includes(zoomed) && !zoomed.path.includes(box)) zoomed = path[0];
    if (box.total(width) < zoomed.total(width) / 200)
      zoomed = path.find((each) => each.total(width) <= box.total(width) * 20) ?? box;
    const zoom = zoomed === this.scene.zoomed ? this.state.zoom : zoomed.address;
    this.change({ zoom, box: box.address, function: 0, line: "" });
  }

  /** @param {Box} box */
  zoomTo(box) {
    this.change({ zoom: box.address, box: box.address, function: 0, line: "" });
  }

  /** @param {number} frame */
  selectFunction(frame) {
    this.change({ box: "", function: frame, line: "" });
  }

  /**
   * Zooms to a function's widest box in a metric.
   * @param {number} frame
   * @param {Partial<State>} [changes]
   */
  reveal(frame, changes = {}) {
    const view = "top-down";
    const { root, width } = new Scene(this.profile, { ...this.state, ...changes, view });
    const isMarked = this.profile.frames.map((_, id) => id === frame);
    const address = findBoxes(root, isMarked, width)[0]?.address ?? "";
    this.change({ line: "", ...changes, view, zoom: address, box: address, function: frame });
  }

  /** @param {number} step 1 for the next match, -1 for the previous */
  stepThroughMatches(step) {
    const { search, box } = this.scene;
    if (!search?.boxes.length || this.state.view === "functions") return;
    const at = box ? search.boxes.indexOf(box) : -1;
    const next = at < 0 ? Math.min(step, 0) : (at + step) % search.boxes.length;
    this.select(/** @type {Box} */ (search.boxes.at(next)));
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
    const { focus, hide, thread, inlined, recursion, libraries } = this.defaults;
    this.change({ focus, hide, thread, inlined, recursion, libraries });
  }

  toggleHotPath() {
    const hot = !this.state.hot;
    this.change(hot ? { hot, box: this.scene.hottest().address, function: 0 } : { hot });
  }

  toggleTheme() {
    this.change({ theme: this.scene.isDark ? "light" : "dark" });
  }

  /** @param {Place} place */
  showSource(place) {
    this.change({ source: true, line: `${place.line}:${place.file}` });
  }

  /** @param {number} index of the timeline */
  setPoint(index) {
    const { timeline } = this.profile;
    if (index in timeline) this.change({ point: index + 1 });
  }
}
