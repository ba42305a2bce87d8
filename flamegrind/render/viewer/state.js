// Everything that the reader can choose, and how it is kept in the URL's fragment.

/** @import {Profile} from "./profile.js" */

/** @param {Profile} profile */
export function defaultState({ about, chart }) {
  return {
    metric: about.firstMetric,
    /** The chosen point of the timeline, counted from 1. It takes the metric's place. */
    point: 0,
    /** The chosen part of the chart, as "from-to". It takes the metric's place too. */
    stretch: "",
    chart: !!chart,
    view: about.reverse ? "bottom-up" : "top-down",
    icicle: about.inverted,
    /** By default the top-down graph is in order of name, and the bottom-up one of width. */
    sort: "",
    color: "category",
    instructions: false,
    /** What gives a diff's boxes their widths. */
    shape: "both",
    /** Boxes, by address. */
    zoom: "",
    box: "",
    /** The chosen frame, when no box of it is. */
    function: 0,
    search: "",
    hot: false,
    thread: 0,
    focus: 0,
    /** Frames, separated by dots. */
    hide: "",
    inlined: true,
    recursion: true,
    libraries: true,
    interpreter: false,
    native: true,
    types: false,
    startup: false,
    /** The table's column, after a dash for rising order. */
    order: about.isDiff ? "self-change" : "self",
    source: false,
    /** The place that the source view shows, if it is not the chosen frame's. */
    line: "",
    details: true,
    theme: "",
  };
}

/** @typedef {ReturnType<typeof defaultState>} State */

/**
 * @param {State} state
 * @param {State} defaults
 */
export function toFragment(state, defaults) {
  const fragment = new URLSearchParams();
  for (const key of /** @type {(keyof State)[]} */ (Object.keys(defaults)))
    if (state[key] !== defaults[key]) fragment.set(key, String(state[key]));
  return fragment.toString();
}

/**
 * The fragment may be mistyped or another page's. What does not fit keeps its default.
 * @param {string} fragment
 * @param {Profile} profile
 * @returns {State}
 */
export function fromFragment(fragment, profile) {
  const given = new URLSearchParams(fragment);
  const defaults = defaultState(profile);
  const within =
    (/** @type {number} */ least, /** @type {number} */ most) => (/** @type {string} */ text) =>
      /^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most;
  const oneOf = (/** @type {string[]} */ choices) => (/** @type {string} */ text) =>
    choices.includes(text);
  const lastFrame = profile.frames.length - 1;
  const isFunction = (/** @type {string} */ text) =>
    profile.frames[Number(text)]?.function === Number(text);
  /** @type {Record<string, (text: string) => boolean>} */
  const checks = {
    metric: oneOf(profile.graphMetrics.map((metric) => metric.name)),
    point: within(0, profile.timeline.length),
    stretch: (text) => {
      const [, from, to] = /^(\d+)-(\d+)$/.exec(text) ?? [];
      return !!profile.chart && Number(from) < Number(to);
    },
    view: oneOf(["top-down", "bottom-up", "functions"]),
    sort: oneOf(["name", "width"]),
    shape: oneOf(["both", "before", "after", "change"]),
    theme: oneOf(["light", "dark"]),
    function: isFunction,
    thread: within(-1, lastFrame),
    focus: isFunction,
    hide: (text) => text.split(".").every(within(1, lastFrame)),
  };
  const entries = Object.entries(defaults).map(([key, value]) => {
    const text = given.get(key);
    if (text === null || checks[key]?.(text) === false) return [key, value];
    if (typeof value === "boolean") return [key, text === "true"];
    return [key, typeof value === "number" ? Number(text) : text];
  });
  return Object.fromEntries(entries);
}
