// Places the boxes that are wide enough to see, for any stretch of the whole width.

/** @import {Box} from "./boxes.js" */
/** @import {Scene} from "./scene.js" */

/** @typedef {{left: number, right: number}} Stretch in the metric's units */

/**
 * In pixels. A run of boxes that are too narrow to tell apart is one sliver, which has them all.
 * @typedef {{box: Box, left: number, right: number, sliver?: Box[]}} Placed
 */

const NARROWEST_BOX = 1;

/**
 * @param {Scene} scene
 * @param {Box} box
 * @returns {Stretch}
 */
export function stretchOf(scene, box) {
  let left = 0;
  for (let child = box; child.parent; child = child.parent)
    for (const sibling of scene.drawnChildren(child.parent)) {
      if (sibling === child) break;
      left += sibling.total(scene.width);
    }
  return { left, right: left + box.total(scene.width) };
}

/**
 * @param {Scene} scene
 * @param {Stretch} stretch
 * @param {number} pixels
 * @returns {Placed[][]} by depth
 */
export function placeBoxes(scene, stretch, pixels) {
  const { root, width } = scene;
  const scale = pixels / (stretch.right - stretch.left);
  const toPixels = (/** @type {number} */ at) =>
    Math.min(pixels, Math.max(0, (at - stretch.left) * scale));
  const rows = [];
  let row = root.total(width) ? [{ box: root, start: 0, left: 0, right: pixels }] : [];
  while (row.length) {
    rows.push(row);
    /** @type {(Placed & {start: number})[]} */
    const next = [];
    for (const parent of row) {
      let start = parent.start;
      let sliver;
      for (const box of "sliver" in parent ? [] : scene.drawnChildren(parent.box)) {
        const size = box.total(width);
        const [left, right] = [toPixels(start), toPixels(start + size)];
        if (right > left && size * scale >= NARROWEST_BOX) {
          next.push({ box, start, left, right });
          sliver = undefined;
        } else if (right > left) {
          if (!sliver)
            next.push((sliver = { box, start, left, right, sliver: /** @type {Box[]} */ ([]) }));
          sliver.sliver.push(box);
          sliver.right = right;
        }
        start += size;
      }
    }
    row = next;
  }
  return rows;
}
