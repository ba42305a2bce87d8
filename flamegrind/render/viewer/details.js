// The panel beside the graph: an overview, or all that is known of the chosen frame.
import {
  changeClass,
  changeText,
  describeBox,
  describeSums,
  exactText,
  wholeRunHeading,
} from "./amounts.js";
import {
  barStyle,
  baseName,
  button,
  byId,
  element,
  fill,
  frameName,
  placeLink,
  section,
  swatch,
  termList,
} from "./elements.js";
import { listFindings } from "./findings.js";
import { heapSections } from "./heap_details.js";
import { metricsSection, ratesSection } from "./metric_details.js";
import { brief, grouped, percent, rounded } from "./numbers.js";
import { startUpNames } from "./painter.js";
import { reuse } from "./scene.js";
import { causesSection } from "./time_causes.js";

/** @import {Box} from "./boxes.js" */
/** @import {Controller} from "./controller.js" */
/** @import {Place, Reading} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

const LISTED_NEIGHBOURS = 8;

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
    /** @type {string} */ wording,
    /** @type {string} */ title,
    /** @type {() => void} */ act,
  ) => button("", { title, "data-key": wording }, act, wording);
  const actions = [
    isStartUp &&
      action("Unfold", "Give each start-up frame a row (a)", () => controller.toggle("startup")),
    !box && action("Show", "Zoom to its widest box", () => controller.reveal(id)),
    action("Focus", "Keep only its stacks, merged at this function (f)", () =>
      controller.focus(id),
    ),
    action("Hide", "Take it out of every stack (x)", () => controller.hide(id)),
    profile.hasSourceView &&
      action("Source", "Show or hide the source (s)", () => controller.toggle("source")),
    action("Copy name", "Copy the full name (c)", copyName),
  ];
  const kind = [
    swatch(frame.category.colors[Number(isDark)]),
    frame.category.title,
    profile.frames[box?.look ?? id].isInlined && ", inlined",
  ];
  return element(
    "section",
    { id: "identity" },
    button(
      ".link.back",
      { "data-key": "overview" },
      () => controller.selectFunction(0),
      "‹ Overview",
    ),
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
 * @param {boolean} isInlined
 * @param {Reading} self
 * @param {Reading} total of the calls that `self` counts
 * @returns {[string, string | false][]}
 */
function callTerms(scene, isInlined, self, total) {
  const { profile, metric } = scene;
  const calls = profile.metric("calls");
  if (!calls) return [];
  if (isInlined) return [["Calls", "not known for inlined code"]];
  const count = self(calls.column);
  if (calls.before)
    return [["Calls", `${exactText(calls, self, calls.before)} → ${grouped(count)}`]];
  const each = total(metric.column) / 10 ** metric.decimals / count;
  const hasMean = Number.isFinite(each) && metric !== calls && !scene.isMoment;
  return [
    [wholeRunHeading(scene, "Calls"), exactText(calls, self)],
    ["Per call", hasMean && `${rounded(each)} ${metric.unit}`],
  ];
}

/**
 * Whether the chosen function is one of the callers that the bottom-up graph of a focus shows.
 * @param {Scene} scene
 */
const isCallerOfFocus = ({ drawnTree, tree, frame, state, width }) =>
  drawnTree !== tree && frame !== state.focus && drawnTree.frameTotal(width)[frame] > 0;

/**
 * The lines from which a box is called, in order.
 * @param {Scene} scene
 * @param {Box} box
 */
export function callSites({ tree, profile }, box) {
  /** @type {Set<Place>} */
  const sites = new Set();
  for (let node = 1; node < profile.otherNode; node++) {
    const site = tree.targets[node] === box.nodes[0] && profile.sites[tree.recordedSites[node]];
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
    scene.profile.frames[(scene.isBottomUp ? box.path[1] : box).look].isInlined,
    (column) => box.self(column),
    (column) => (scene.isBottomUp && first.isAlsoInlined ? NaN : box.total(column)),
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
  const { tree, frame, profile, state } = scene;
  const caveat = tree.hasExactFrames ? "" : ", at least";
  if (isCallerOfFocus(scene))
    return section(
      "all-stacks",
      `In all stacks that lead to ${profile.frames[state.focus].shortName}${caveat}`,
      describeSums(scene, [["Total", (column) => scene.drawnTree.frameTotal(column)[frame]]]),
    );
  /** @type {[Reading, Reading]} */
  const [self, total] = [
    (column) => tree.frameSelf(column)[frame],
    (column) => tree.frameTotal(column)[frame],
  ];
  if (!profile.graphMetrics.some(({ column, before = column }) => total(column) || total(before)))
    return section("all-stacks", "It is in none of the stacks that are shown.");
  const { isInlined, isAlsoInlined } = profile.frames[frame];
  const terms = callTerms(scene, isInlined, self, (column) => tree.calledTotal(column)[frame]);
  const isPartly = terms.length > 0 && isAlsoInlined && !isInlined && state.inlined;
  return section(
    "all-stacks",
    `In all stacks${caveat}`,
    describeSums(scene, [
      ["Total", total],
      ["Self", self],
    ]),
    termList([...terms, ["Also inlined", isPartly && "those copies are not calls"]]),
  );
}

/**
 * @param {Controller} controller
 * @param {"Callers" | "Callees"} heading
 */
function neighbourSection(controller, heading) {
  const { scene } = controller;
  const { frame, metric, profile } = scene;
  const isOfCallers =
    isCallerOfFocus(scene) || (heading === "Callers" && frame === scene.state.focus);
  const tree = isOfCallers ? scene.drawnTree : scene.tree;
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
      : [brief(weights[id], metric), percent(weights[id], whole)].map((text) =>
          element("span.figure", {}, text),
        );
    const attributes = {
      style: barStyle(weights[id], whole),
      title: `${exactText(metric, read)} ${metric.unit}`,
      "data-key": `${heading} ${id}`,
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
      heading + (profile.mergedStacks || column.unlisted ? ", at least" : ""),
      element("ul.rows", {}, items),
      rest.length > 0 && more,
    )
  );
}

/** @param {Controller} controller */
function frameDetails(controller) {
  const { scene, profile } = controller;
  const { box, frame } = scene;
  const tree = isCallerOfFocus(scene) ? scene.drawnTree : scene.tree;
  /** @type {Reading} */
  const read = (column) => (box ? box.total(column) : tree.frameTotal(column)[frame]);
  const heap = profile.about.isDiff ? [] : heapSections(scene, read);
  const isHeap = scene.metric.flags.includes("heap");
  return [
    identity(controller),
    box && boxSection(controller, box),
    ...(isHeap ? heap : []),
    functionSection(scene),
    causesSection(scene.profile, read, wholeRunHeading(scene, "Estimated time, by cause")),
    ratesSection(scene, read),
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
      ? heapSections(scene, read)
      : []),
    profile.graphMetrics.length > 1 &&
      section("totals", wholeRunHeading(scene, "Totals"), termList(totals)),
    causesSection(scene.profile, read, wholeRunHeading(scene, "Estimated time, by cause")),
    ratesSection(scene, read),
    facts && element("details", { id: "facts" }, element("summary", {}, "About this run"), facts),
  ];
}

/** @param {Controller} controller */
export function showDetails(controller) {
  const { frame, box, tree, drawnTree, metric, zoomed, state, isDark } = controller.scene;
  byId("details").hidden = !state.details;
  byId("overview").hidden = frame > 0;
  byId("frame").hidden = !frame;
  if (frame) {
    reuse("details", [frame, box, tree, drawnTree, metric, zoomed, isDark], () =>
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
