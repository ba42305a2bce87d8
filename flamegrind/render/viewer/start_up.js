// Finds the frames that run before a program's or a thread's own code, to give them one row.
import { CLOSENESS } from "./profile.js";

/** @import {Tree} from "./tree.js" */

/**
 * @param {Tree} tree
 * @param {number} node
 * @param {boolean} isFirst
 */
function isStartUp(tree, node, isFirst) {
  const frameOf = (/** @type {number} */ each) => tree.profile.frames[tree.frames[each]];
  const calls = (/** @type {RegExp} */ pattern) =>
    tree.children(node).some((child) => pattern.test(frameOf(child).name));
  const { category, name } = frameOf(node);
  if (category.name === "libc" || category.name === "standard" || name === "_start") return true;
  // Rust's `main` is the compiler's. The program's own is further in.
  if (name === "main") return calls(/lang_start/);
  if (category.name === "unnamed" && /^(ld-|libc[.-]|libstdc)/.test(name)) return true;
  return (isFirst || category.name === "unnamed") && calls(/^(_start$|__libc_start|start_thread)/);
}

/**
 * The start-up frames from `first` to the dearest entry into other code.
 * @param {Tree} tree
 * @param {number} first
 */
function startUpRow(tree, first) {
  const { column, before } = tree.profile.metrics[0];
  const weigh = (/** @type {number} */ node) =>
    tree.total(column)[node] + (before ? tree.total(before)[node] : 0);
  let entry = 0;
  for (let node, pending = [first]; (node = pending.pop());) {
    if (entry && weigh(node) <= weigh(entry)) continue;
    const { closeness } = tree.profile.frames[tree.frames[node]];
    if (isStartUp(tree, node, node === first)) pending = pending.concat(tree.children(node));
    else if (closeness >= CLOSENESS.library) entry = node;
  }
  const row = [];
  for (let node = entry; node && node !== first;) row.push((node = tree.parents[node]));
  return row.reverse();
}

/**
 * Each row's nodes, by its first. Rows start at the root, or under a thread or a process.
 * @param {Tree} tree
 */
export function findStartUpRows(tree) {
  /** @type {Map<number, number[]>} */
  const rows = new Map();
  for (let node, pending = tree.filters.focus ? [] : tree.children(0); (node = pending.pop());) {
    if (tree.profile.frames[tree.frames[node]].isSynthetic) {
      pending = pending.concat(tree.children(node));
      continue;
    }
    const row = startUpRow(tree, node);
    if (row.length > 1) rows.set(node, row);
  }
  return rows;
}
