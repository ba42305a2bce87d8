// The boxes of a flame graph, top-down or bottom-up. A box's children are made when first needed.

/** @import {Column} from "./profile.js" */
/** @import {Tree} from "./tree.js" */

export class Box {
  /**
   * @param {Tree} tree
   * @param {Box | null} parent
   * @param {number[]} nodes one, or the start-up frames that share a row
   */
  constructor(tree, parent, nodes) {
    this.tree = tree;
    this.parent = parent;
    this.nodes = nodes;
    this.frame = tree.frames[nodes[0]];
    /** The frame as it is drawn, inlined or not. */
    this.look = tree.looks[nodes[0]];
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {Box[] | undefined} */
    this.knownChildren = undefined;
    /** @type {Map<number, number[]>} each start-up row's nodes, by its first */
    this.startUpRows = parent?.startUpRows ?? new Map();
  }

  get looks() {
    return this.nodes.map((node) => this.tree.looks[node]);
  }

  /** What names the box in the URL. It stays good when filters change. */
  get address() {
    return this.parent ? String(this.tree.origins[this.nodes[0]]) : "";
  }

  /** The boxes from the root to this one. */
  get path() {
    const path = [];
    for (let box = /** @type {Box | null} */ (this); box; box = box.parent) path.push(box);
    return path.reverse();
  }

  get children() {
    return (this.knownChildren ??= this.findChildren());
  }

  findChildren() {
    return this.nodes
      .flatMap((node) => this.tree.children(node))
      .filter((node) => !this.nodes.includes(node))
      .map((node) => new Box(this.tree, this, this.startUpRows.get(node) ?? [node]));
  }

  /** @param {Column} column */
  total(column) {
    return this.tree.total(column)[this.nodes[0]];
  }

  /** @param {Column} column */
  self(column) {
    return this.nodes.reduce((sum, node) => sum + this.tree.self(column)[node], 0);
  }

  /**
   * From the root: the box with an address, or the nearest that the filters have left.
   * @param {string} address
   */
  find(address) {
    const { positions, sizes, homes } = this.tree;
    const at = positions[homes[Number(address)]] ?? 0;
    const holdsIt = (/** @type {Box} */ { nodes: [node] }) =>
      positions[node] <= at && at < positions[node] + sizes[node];
    let box = /** @type {Box} */ (this);
    for (let next; (next = box.children.find(holdsIt));) box = next;
    return box;
  }

  /**
   * A test of whether a box, or any beyond it, has a marked frame.
   * @param {boolean[]} isMarked by frame
   * @returns {(box: Box) => boolean}
   */
  leadsTo(isMarked) {
    const { size, looks, parents } = this.tree;
    const leads = new Uint8Array(size);
    for (let node = size - 1; node > 0; node--)
      if (leads[node] || isMarked[looks[node]]) leads[node] = leads[parents[node]] = 1;
    return (box) => leads[box.nodes[0]] > 0;
  }
}

/** The stacks that end in the same few frames. Its children are the callers of the last. */
export class CallerBox extends Box {
  /**
   * @param {Tree} tree
   * @param {CallerBox | null} parent
   * @param {number[]} leaves the nodes whose own values it holds
   * @param {number[]} cursors for each leaf, the node that this box stands for
   */
  constructor(tree, parent, leaves, cursors) {
    super(tree, parent, [parent ? cursors[0] : 0]);
    if (cursors.some((cursor) => tree.looks[cursor] !== this.look)) this.look = this.frame;
    this.leaves = leaves;
    this.cursors = cursors;
    /** @type {Map<Column, number>} */
    this.totals = new Map();
  }

  /** @param {Tree} tree */
  static root(tree) {
    const nodes = Array.from({ length: tree.size }, (_, node) => node);
    return new CallerBox(tree, null, nodes, nodes);
  }

  /** The functions from the root, each after a dash. */
  get address() {
    return this.path.map((box) => (box.parent ? `-${box.frame}` : "")).join("");
  }

  /** @returns {Box[]} */
  findChildren() {
    /** @type {Map<number, [number[], number[]]>} */
    const groups = new Map();
    this.cursors.forEach((cursor, i) => {
      const next = this.parent ? this.tree.parents[cursor] : cursor;
      if (!next) return;
      let group = groups.get(this.tree.frames[next]);
      if (!group) groups.set(this.tree.frames[next], (group = [[], []]));
      group[0].push(this.leaves[i]);
      group[1].push(next);
    });
    return [...groups.values()].map((group) => new CallerBox(this.tree, this, ...group));
  }

  /** @param {Column} column */
  total(column) {
    let total = this.totals.get(column);
    if (total === undefined) {
      const self = this.tree.self(column);
      total = this.leaves.reduce((sum, leaf) => sum + self[leaf], 0);
      this.totals.set(column, total);
    }
    return total;
  }

  /** @param {Column} column */
  self(column) {
    return this.total(column);
  }

  /**
   * Callers that the filters have taken out are passed over. Without its first function, though,
   * the box would be about something else.
   * @param {string} address
   * @returns {Box}
   */
  find(address) {
    let box = /** @type {Box} */ (this);
    for (const frame of address.split("-").slice(1).map(Number)) {
      box = box.children.find((child) => child.frame === frame) ?? box;
      if (box === this) break;
    }
    return box;
  }

  /**
   * @param {boolean[]} isMarked
   * @returns {(box: Box) => boolean}
   */
  leadsTo(isMarked) {
    const { size, looks, parents } = this.tree;
    const leads = new Uint8Array(size);
    for (let node = 1; node < size; node++)
      leads[node] = leads[parents[node]] || Number(isMarked[looks[node]]);
    return (box) => /** @type {CallerBox} */ (box).cursors.some((cursor) => leads[cursor]);
  }
}
