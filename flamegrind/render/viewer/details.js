// The panel beside the graph: an overview, or all that is known of the chosen frame.
import { changeClass, changeText, describeBox, describeSums, exactText } from "./amounts.js";
import {
  barStyle,
  baseName,
  button,
  byId,
  element,
  fill,
  frameName,
  placeLink,
  swatch,
} from "./elements.js";
import { listFindings } from "./findings.js";
import { heapSections, termList } from "./heap_details.js";
import { brief, grouped, percent, rounded } from "./numbers.js";
import { startUpNames } from "./painter.js";
import { reuse } from "./scene.js";

/** @import {Box} from "./boxes.js" */
/** @import {Controller} from "./controller.js" */
/** @import {Content} from "./elements.js" */
/** @import {Place, Reading} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

const LISTED_NEIGHBOURS = 8;

/**
 * @param {string} id
 * @param {string} heading
 * @param {(Content | Content[])[]} content
 */
const section = (id, heading, ...content) =>
  element("section", { id }, element("h3", {}, heading), ...content);

/** Copies the chosen frame's full name. Selecting it first serves where there is no clipboard. */
export function copyName() {
  const name = document.getElementById("full-name");
  if (!name) return;
  getSelection()?.selectAllChildren(name);
  navigator.clipboard?.writeText(name.textContent ?? "").catch(() => {});
}

/** @param {Controller} controller */
function identity(controller) {
  const { frame: id, box, profile, isDark } = controller.scene;
  const frame = profile.frames[id];
  const isStartUp = box !== null && box.nodes.length > 1;
  const action = (
    /** @type {string} */ label,
    /** @type {string} */ title,
    /** @type {() => void} */ act,
  ) => button("", { title, "data-key": label }, act, label);
  const actions = [
    isStartUp &&
      action("Unfold", "Give each start-up frame a row (a)", () => controller.toggle("startup")),
    !box && action("Show", "Zoom to its widest box", () => controller.reveal(id)),
    action("Focus", "Keep only its stacks, merged at this function (f)", () =>
      controller.focus(id),
    ),
    action("Hide", "Take it out of every stack (x)", () => controller.hide(id)),
    profile.sources.size > 0 &&
      action("Source", "Show or hide the source (s)", () => controller.toggle("source")),
    action("Copy name", "Copy the full name (c)", copyName),
  ];
  const kind = [
    swatch(frame.category.colors[Number(isDark)]),
    frame.category.label,
    frame.isInlined && ", inlined",
  ];
  return element(
    "section",
    { id: "identity" },
    button(".link.back", {}, () => controller.selectFunction(0), "‹ Overview"),
    element(
      "h2",
      {},
      element(
        "code",
        { id: "full-name" },
        isStartUp ? startUpNames(controller.scene, box)[0] : frame.name,
      ),
    ),
    termList([
      ["Kind", element("span", {}, kind)],
      ["Source", frame.place && placeLink(controller, frame.place)],
      ["Object", frame.object && element("span", { title: frame.object }, baseName(frame.object))],
    ]),
    element("div.actions", {}, actions),
  );
}

/**
 * @param {Scene} scene
 * @param {Reading} self
 * @param {Reading} total
 * @returns {[string, string | false][]}
 */
function callTerms({ profile, metric, frame, isBottomUp, box }, self, total) {
  const calls = profile.metric("calls");
  if (!calls) return [];
  if (profile.frames[frame].isInlined && !(isBottomUp && box && box.depth > 1))
    return [["Calls", "not known for inlined code"]];
  const count = self(calls.column);
  if (calls.before)
    return [["Calls", `${exactText(calls, self, calls.before)} → ${grouped(count)}`]];
  const each = total(metric.column) / 10 ** metric.decimals / count;
  return [
    ["Calls", exactText(calls, self)],
    ["Per call", count > 0 && metric !== calls && `${rounded(each)} ${metric.unit}`],
  ];
}

/**
 * The lines from which a box is called, in order.
 * @param {Scene} scene
 * @param {Box} box
 */
export function callSites({ tree, profile }, box) {
  /** @type {Set<Place>} */
  const sites = new Set();
  for (let node = 1; node < profile.otherNode; node++) {
    const site = tree.targets[node] === box.nodes[0] && profile.sites[profile.nodeSites[node]];
    if (site && tree.isShown(node)) sites.add(site);
  }
  return [...sites].sort((a, b) => a.line - b.line);
}

/**
 * @param {Controller} controller
 * @param {Box} box
 */
function boxSection(controller, box) {
  const { scene } = controller;
  const sites = scene.isBottomUp ? [] : callSites(scene, box);
  const links = sites.slice(0, 6).map((site) => element("div", {}, placeLink(controller, site)));
  if (sites.length > links.length)
    links.push(element("div.muted", {}, `and ${sites.length - links.length} more`));
  const first = scene.profile.frames[box.path[1].frame];
  const heading =
    scene.isBottomUp && box.depth > 1 ? `${first.shortName}, called this way` : "This box";
  const terms = callTerms(
    scene,
    (column) => box.self(column),
    (column) => box.total(column),
  );
  return section(
    "this-box",
    heading,
    describeBox(scene, box),
    termList([...terms, ["Called from", links.length > 0 && links]]),
  );
}

/** @param {Scene} scene */
function functionSection(scene) {
  const { tree, frame } = scene;
  /** @type {[Reading, Reading]} */
  const [self, total] = [
    (column) => tree.frameSelf(column)[frame],
    (column) => tree.frameTotal(column)[frame],
  ];
  return section(
    "all-stacks",
    `In all stacks${tree.hasExactFrames ? "" : ", at least"}`,
    describeSums(scene, [
      ["Total", total],
      ["Self", self],
    ]),
    termList(callTerms(scene, self, total)),
  );
}

/**
 * @param {Controller} controller
 * @param {"Callers" | "Callees"} heading
 */
function neighbourSection(controller, heading) {
  const { tree, frame, metric, profile } = controller.scene;
  const { frames, parents } = tree;
  /** @type {(node: number) => number} */
  const keyOf =
    heading === "Callers"
      ? (node) => (frames[node] === frame && parents[node] ? frames[parents[node]] : -1)
      : (node) => (frames[parents[node]] === frame ? frames[node] : -1);
  const sums = new Map();
  /** @type {(id: number) => Reading} */
  const costOf = (id) => (column) =>
    (sums.get(column) ?? sums.set(column, tree.totalOnce(column, keyOf)).get(column))[id];
  const { column, before = column } = metric;
  const weigh = (/** @type {Reading} */ read) => Math.max(read(column), read(before));
  const weights = profile.frames.map((_, id) => weigh(costOf(id)));
  const ids = [...weights.keys()]
    .filter((id) => weights[id])
    .sort((a, b) => weights[b] - weights[a]);
  const whole = weigh((each) => tree.frameTotal(each)[frame]);
  const items = ids.map((id) => {
    const read = costOf(id);
    const figures = metric.before
      ? [
          element(
            `span.figure${changeClass(read(before), read(column))}`,
            {},
            changeText(metric, read),
          ),
        ]
      : [brief(weights[id], metric), percent(weights[id], whole, 1)].map((text) =>
          element("span.figure", {}, text),
        );
    const attributes = {
      style: barStyle(weights[id], whole),
      title: `${exactText(metric, read)} ${metric.unit}`,
    };
    return element(
      "li",
      {},
      button(
        ".row",
        attributes,
        () => controller.selectFunction(id),
        frameName(profile.frames[id]),
        figures,
      ),
    );
  });
  const rest = items.splice(LISTED_NEIGHBOURS);
  const more = element(
    "details",
    {},
    element("summary", {}, `${rest.length} more`),
    element("ul.rows", {}, rest),
  );
  return (
    items.length > 0 &&
    section(
      heading.toLowerCase(),
      heading + (profile.mergedStacks ? ", at least" : ""),
      element("ul.rows", {}, items),
      rest.length > 0 && more,
    )
  );
}

/**
 * @param {Controller} controller
 * @param {Reading} read
 */
function metricsSection(controller, read) {
  const { scene, profile } = controller;
  const items = profile.graphMetrics.flatMap((metric) => {
    const { column, before = column, name, flags, unit } = metric;
    if (!read(column) && !read(before)) return [];
    const figures = metric.before
      ? [changeText(metric, read)]
      : [exactText(metric, read), percent(read(column), scene.whole(column), 1)];
    const label = element("span", {}, name, flags.includes("estimate") && " (estimate)");
    const attributes = {
      style: barStyle(read(column), scene.whole(column)),
      title: unit,
      "data-key": `all ${name}`,
    };
    const cells = figures.map((text) => element("span.figure", {}, text));
    return [
      element(
        "li",
        {},
        button(".row", attributes, () => controller.setMetric(name), label, cells),
      ),
    ];
  });
  return (
    profile.graphMetrics.length > 1 &&
    section("all-metrics", "Every metric", element("ul.rows", {}, items))
  );
}

/** @param {Controller} controller */
function frameDetails(controller) {
  const { scene, profile } = controller;
  const { box, tree, frame } = scene;
  /** @type {Reading} */
  const read = (column) => (box ? box.total(column) : tree.frameTotal(column)[frame]);
  const heap = profile.about.isDiff ? [] : heapSections(profile, read);
  const isHeap = scene.metric.flags.includes("heap");
  return [
    identity(controller),
    box && boxSection(controller, box),
    ...(isHeap ? heap : []),
    functionSection(scene),
    neighbourSection(controller, "Callers"),
    neighbourSection(controller, "Callees"),
    metricsSection(controller, read),
    ...(isHeap ? [] : heap),
  ];
}

/** @param {Controller} controller */
function runDetails(controller) {
  const { scene, profile } = controller;
  /** @type {Reading} */
  const read = (column) => scene.whole(column);
  const facts = termList(profile.about.facts);
  /** @type {[string, string][]} */
  const totals = profile.graphMetrics.map((metric) => [
    metric.name,
    `${(metric.before ? changeText : exactText)(metric, read)} ${metric.unit}`,
  ]);
  return [
    ...(scene.metric.flags.includes("heap") && !profile.about.isDiff
      ? heapSections(profile, read)
      : []),
    profile.graphMetrics.length > 1 && section("totals", "Totals", termList(totals)),
    facts && element("details", { id: "facts" }, element("summary", {}, "About this run"), facts),
  ];
}

/** @param {Controller} controller */
export function showDetails(controller) {
  const { frame, box, tree, metric, zoomed, state, isDark } = controller.scene;
  byId("details").hidden = !state.details;
  byId("overview").hidden = frame > 0;
  byId("frame").hidden = !frame;
  if (frame) {
    reuse("details", [frame, box, tree, metric, zoomed, isDark], () =>
      fill(byId("frame"), frameDetails(controller)),
    );
  } else {
    reuse("overview", [tree, metric], () => {
      fill(byId("findings"), listFindings(controller));
      fill(byId("run"), runDetails(controller));
    });
  }
  reuse("details scroll", [frame], () => byId("details").scrollTo(0, 0));
}
