// The data that `flamegrind render` puts into the page, and how to unpack it.

/** @typedef {[string, string]} ThemedColor light, then dark */

/**
 * @typedef {object} MetricDefinition
 * @property {string} name
 * @property {string} unit
 * @property {string} description
 * @property {number} decimals
 * @property {string[]} flags
 * @property {number[]} rateOf the metrics whose sum it is a part of
 * @property {string} rateWords what that sum counts
 */

/**
 * @typedef {object} About
 * @property {string} title
 * @property {string} subtitle
 * @property {string} firstMetric
 * @property {boolean} reverse
 * @property {boolean} inverted
 * @property {boolean} isDiff
 * @property {boolean} isNormalized
 * @property {boolean} hasPalette whether colours ignore categories
 * @property {[string, string][]} facts
 * @property {string[]} warnings
 * @property {MetricDefinition[]} metrics
 * @property {{name: string, title: string, colors: ThemedColor}[]} categories
 * @property {ThemedColor[]} changeColors from all gone to all new
 */

/**
 * Each array is a series, in which -N stands for N zeros.
 * @typedef {object} PackedColumn
 * @property {number[]} self by node
 * @property {number[]} [frameSelf] by frame, if stacks were merged
 * @property {number[]} [frameTotal]
 * @property {PackedColumn} [high] the upper 32 bits, if a sum can pass 53
 * @property {PackedColumn} [low]
 */

/**
 * @typedef {object} HeapPoint
 * @property {number} instructions
 * @property {number} live
 * @property {boolean} isPeak
 * @property {number[]} holdings pairs of node and bytes
 */

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {number[]} steps triples of the clock's advance since the last step, a node, and the
 *   instructions that the thread ran until the next
 */

/**
 * @typedef {object} Chart
 * @property {number} shortest the least instructions in a call that is sure to be there
 * @property {Lane[]} lanes
 */

/**
 * Names, kind, category, closeness, object, file, line, colours, the frame that stands for its
 * function, its suffix in folded text, the other forms of its name without and with a type, and 1
 * if it is an interpreter's own.
 * @typedef {[string[], string, number, number, number, number, number, ThemedColor, number, string,
 *   string[], string[], number]} PackedFrame
 */

/**
 * @typedef {object} PackedSpot
 * @property {number} metric
 * @property {number} frame
 * @property {number} site 0 if it has no line
 * @property {number} callee what it calls, if it has no line
 * @property {number} amount
 * @property {number} before in a diff
 */

/**
 * Node 0 is the root, and a parent comes before its children. Files, objects and sites are
 * numbered from 1.
 * @typedef {object} Stacks
 * @property {number} mergedStacks
 * @property {number} narrowFrame
 * @property {PackedFrame[]} frames in order of name
 * @property {PackedSpot[]} hotSpots the first few of each metric, in order
 * @property {{rows: number[], costs: number[][]}} [lines] pairs of frame and site, and a series for
 *   each metric. Only a page that has every stack with its call sites has them.
 * @property {number} nodeCount
 * @property {number[]} parentDistances
 * @property {number[]} nodeFrames
 * @property {number[]} nodeSites
 * @property {string[]} types
 * @property {number[]} nodeTypes counted from 1
 * @property {number[]} sites pairs of file and line
 * @property {string[]} files
 * @property {string[]} objects
 * @property {PackedColumn[]} columns by metric, and in a diff again for the earlier values
 * @property {HeapPoint[]} timeline
 * @property {Chart} [chart]
 */

/**
 * @typedef {object} SourceFile
 * @property {string} path
 * @property {string} problem
 * @property {[number, string][]} lines
 * @property {number[][]} costs by metric: triples of line, self and inclusive
 */

/**
 * Reads a script element's JSON. A string is the base64 of more JSON, compressed.
 * @param {string} id
 */
export async function readData(id) {
  const value = JSON.parse(document.getElementById(id)?.textContent ?? "");
  if (typeof value !== "string") return value;
  const text = atob(value);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/**
 * @template {Float64Array | Int32Array} T
 * @param {number[]} series
 * @param {T} values zeros
 */
export function expandSeries(series, values) {
  let at = 0;
  for (const value of series) {
    if (value < 0) at -= value;
    else values[at++] = value;
  }
  return values;
}
