// The top of the page: the title, the search, the metrics, and what the reader must know of them.
import { changeClass, changeText, exactText } from "./amounts.js";
import { button, byId, chooser, element, fill } from "./elements.js";
import { brief, briefWithUnit, grouped, percent, relativeChange } from "./numbers.js";
import { reuse } from "./scene.js";

/** @import {Controller} from "./controller.js" */
/** @import {Metric, Profile, Reading} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

/** With more metrics than this, the rest go into a menu. These come first. */
const MOST_TABS = 8;
const TAB_PRIORITY = [
  "cpu",
  "time",
  "cycles",
  "alloc",
  "peak",
  "live",
  "leaked",
  "wait",
  "ll-misses",
  "allocs",
  "temporary",
  "calls",
];

/**
 * The metrics with a tab of their own, and the others.
 * @param {Profile} profile
 */
export function arrangeMetrics({ graphMetrics }) {
  const rank = (/** @type {Metric} */ { name }) =>
    TAB_PRIORITY.indexOf(name) + 1 || TAB_PRIORITY.length + 1;
  const ranked = [...graphMetrics].sort((a, b) => rank(a) - rank(b));
  return [ranked.slice(0, MOST_TABS), ranked.slice(MOST_TABS)];
}

/** @param {Controller} controller */
export function startHeader(controller) {
  const { about, facts } = controller.profile;
  const earlier = facts.get("before-command");
  const notes = [
    about.subtitle,
    about.isDiff &&
      (earlier && earlier !== facts.get("command")
        ? `compared with ${earlier}`
        : "before and after"),
    about.isNormalized && "normalized",
    facts.get("trigger") === "snapshot" && `snapshot ${facts.get("snapshot") ?? ""}`,
    facts.get("counted-since") === "reset" && "since a reset",
    facts.has("merged") && `the sum of ${facts.get("merged")} profiles`,
    facts.get("filters"),
  ];
  fill(byId("title"), about.title);
  byId("title").title = about.title;
  fill(byId("subtitle"), notes.filter(Boolean).join(" · "));
  const input = /** @type {HTMLInputElement} */ (byId("search"));
  input.addEventListener("input", () => controller.change({ search: input.value }, "typing"));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") controller.stepThroughMatches(event.shiftKey ? -1 : 1);
    if (event.key !== "Escape") return;
    // The first Escape only gives the keys back to the graph. The browser would clear the text.
    event.preventDefault();
    input.blur();
  });
  byId("next").addEventListener("click", () => controller.stepThroughMatches(1));
  byId("previous").addEventListener("click", () => controller.stepThroughMatches(-1));
  byId("theme").addEventListener("click", () => controller.toggleTheme());
  byId("panel").addEventListener("click", () => controller.toggle("details"));
}

/** @param {Scene} scene */
function showSearch(scene) {
  const { search, metric, box, state } = scene;
  const input = /** @type {HTMLInputElement} */ (byId("search"));
  if (input.value !== state.search) input.value = state.search;
  byId("matches").hidden = !search;
  if (!search) return;
  /** @type {Reading} */
  const read = (column) => search.total(column);
  const { column, before } = metric;
  const at = box ? search.boxes.indexOf(box) + 1 : 0;
  const [share, amount] = before
    ? [relativeChange(read(before), read(column)), changeText(metric, read)]
    : [percent(read(column), scene.whole(column)), exactText(metric, read)];
  const lacksCalls = (column.stretch?.shortest ?? 1) > 1;
  const isExact = search.isExact && !column.unlisted && !lacksCalls;
  const isFound = read(column) > 0 || (before && read(before) > 0);
  fill(
    byId("matched"),
    isFound
      ? [!isExact && "at least ", element("b", {}, share), ` ${amount} ${metric.unit}`]
      : isExact || (!search.matched.length && !scene.profile.mergedStacks)
        ? "No match"
        : `No match in the ${lacksCalls ? "longer calls" : "larger stacks"}`,
    isFound && search.ignoresCase && element("span.muted", {}, ", ignoring case"),
  );
  fill(byId("position"), `${at || "–"}/${grouped(search.boxes.length)}`);
  byId("steps").hidden = !search.boxes.length || state.view === "functions";
}

/** @param {Controller} controller */
function showMetrics(controller) {
  const { scene, profile } = controller;
  const [tabs, others] = arrangeMetrics(profile);
  const figure = (/** @type {Metric} */ metric) => {
    const [after, before] = [metric.column, metric.before ?? metric.column].map((column) =>
      scene.whole(column),
    );
    const text = metric.before ? relativeChange(before, after) : brief(after, metric);
    return {
      text: (metric.flags.includes("estimate") ? "≈ " : "") + text,
      style: changeClass(before, after),
    };
  };
  const buttons = tabs.map((metric) => {
    const { name, description } = metric;
    const attributes = {
      "aria-pressed": metric === scene.metric || (!!scene.stretch && name === scene.metric.name),
      title: description,
      "data-key": `metric ${name}`,
    };
    const { text, style } = figure(metric);
    return button(
      ".tab",
      attributes,
      () => controller.setMetric(name),
      element("b", {}, name),
      " ",
      element(`span${style}`, {}, text),
    );
  });
  /** @type {[string, string][]} */
  const options = others.map((metric) => [metric.name, `${metric.name}  ${figure(metric).text}`]);
  const chosen = others.includes(scene.metric) ? scene.metric.name : "";
  const menu = chooser(
    "More metrics",
    [["", "More…"], ...options],
    chosen,
    (name) => name && controller.setMetric(name),
  );
  menu.classList.toggle("chosen", chosen !== "");
  byId("metrics").hidden = profile.graphMetrics.length < 2;
  const strip = byId("metrics");
  fill(strip, buttons, others.length > 0 && menu);
  reuse("chosen tab", [scene.metric], () => {
    const tab = strip.querySelector('[aria-pressed="true"], .chosen')?.getBoundingClientRect();
    const { left, right } = strip.getBoundingClientRect();
    if (tab) strip.scrollLeft += Math.min(tab.left - left, Math.max(0, tab.right - right));
  });
}

/** @param {Profile} profile */
function collectedNotice(profile) {
  const run = Number(profile.facts.get("instructions-run"));
  const cpu = profile.metric("cpu")?.column.self.subarray(0, profile.otherNode);
  const collected = cpu?.reduce((sum, value) => sum + value, 0) ?? run;
  if (!(collected < run) || profile.facts.has("filters") || profile.about.isDiff) return false;
  return `${percent(collected, run)} of the run was collected: ${grouped(collected)} of ${grouped(run)} instructions.`;
}

/** @param {Scene} scene */
function mergedNotice(scene) {
  const { profile, tree, metric } = scene;
  if (!profile.mergedStacks) return false;
  const [merged] = tree.totalOnce(scene.width, (node) =>
    tree.frames[node] === profile.narrowFrame ? 0 : -1,
  );
  const share = percent(merged, scene.whole(scene.width));
  return `To keep the page small, the ${grouped(profile.mergedStacks)} narrowest stacks are merged into [narrow] boxes, which hold ${share} of the ${metric.unit}. Totals are exact. Render with --focus to see more of one part.`;
}

/** @param {Scene} scene */
function unlistedNotice({ metric, isNarrowed }) {
  const { unlisted } = metric.column;
  if (!unlisted) return false;
  const rest = isNarrowed
    ? "Some of the process's other bytes may belong to these stacks"
    : `The other ${grouped(unlisted)} bytes are in [other stacks], and may belong to any function`;
  return `This point lists only the stacks that held most. ${rest}, so amounts are lower bounds. The peak and the end have every stack.`;
}

/** @param {Scene} scene */
function showNotices(scene) {
  const { profile, metric } = scene;
  const needsCare = metric.flags.includes("estimate") || metric.flags.includes("unrepeatable");
  const notes = [
    needsCare && `${metric.name}: ${metric.description}.`,
    collectedNotice(profile),
    mergedNotice(scene),
    unlistedNotice(scene),
  ];
  fill(
    byId("notices"),
    profile.about.warnings.map((warning) =>
      element("li.warning", {}, element("b", {}, "Warning: "), warning),
    ),
    notes.map((note) => note && element("li", {}, note)),
  );
}

/** @param {Scene} scene */
function showTotal(scene) {
  const { metric, state, profile } = scene;
  /** @type {Reading} */
  const read = (column) => scene.whole(column);
  const earlier = metric.before && `${exactText(metric, read, metric.before)} → `;
  const point = profile.timeline[state.point - 1];
  const when =
    point &&
    ` live after ${briefWithUnit(point.instructions, { unit: "instructions", decimals: 0 })}`;
  const isFiltered = state.focus > 0 || state.thread > 0;
  fill(
    byId("total"),
    earlier,
    metric.column.stretch?.isApportioned && "about ",
    scene.isNarrowed && !!metric.column.unlisted && "at least ",
    element("b", {}, exactText(metric, read)),
    ` ${metric.unit}`,
    when,
    isFiltered && " in these stacks",
    scene.stretch && " in this stretch",
  );
  byId("total").title = metric.description;
}

/** @param {Controller} controller */
export function showHeader(controller) {
  const { scene } = controller;
  document.documentElement.dataset.theme = scene.isDark ? "dark" : "light";
  byId("panel").ariaPressed = String(scene.state.details);
  showSearch(scene);
  showMetrics(controller);
  reuse("notices", [scene.tree, scene.width], () => showNotices(scene));
  showTotal(scene);
}
