// Extended regular expressions, as the command line takes them, matched in time proportional to the
// text. The browser's own have another syntax, and take exponential time for such as (.*)*x.
//
// An expression becomes a graph of steps: ab*c is a → fork(b → back to the fork, c → done). A
// search follows all ways through it at once. Each set of steps that it reaches remembers where
// each character leads, so most characters cost one look-up.

/**
 * One with neither test is a fork. `around` is what lies on each side: "" at an end of the text.
 * @typedef {object} ExpressionStep
 * @property {number[]} next
 * @property {(character: string) => boolean} [takes]
 * @property {(before: string, after: string) => boolean} [around]
 */

/** @typedef {(next: number) => number} Piece adds its steps ahead of `next`, and gives the first */

/** @typedef {{steps: number[], last: string, after: Map<string, Reached | null>}} Reached */

const MOST_STEPS = 2000;
const MOST_REACHED = 5000;
const DONE = 0;

/** A set in brackets, whose first member can be ], a count in braces, or one character. */
const EXPRESSION_TOKEN =
  /\[(?:\^|(?!\^))(?:\[:\w*:\]|.)(?:\[:\w*:\]|(?!\[:\w*:\])[^\]])*\]|\{\d*,?\d*\}|\\.|./gsu;

const isWordCharacter = (/** @type {string} */ character) => /\w/.test(character);

/** @type {Record<string, ExpressionStep["around"]>} */
const ANCHORS = {
  "^": (before) => !before,
  $: (_, after) => !after,
  "\\b": (before, after) => isWordCharacter(before) !== isWordCharacter(after),
  "\\B": (before, after) => isWordCharacter(before) === isWordCharacter(after),
  "\\<": (before, after) => !isWordCharacter(before) && isWordCharacter(after),
  "\\>": (before, after) => isWordCharacter(before) && !isWordCharacter(after),
};

const CHARACTER_CLASSES = new Map([
  ["alnum", "A-Za-z0-9"],
  ["alpha", "A-Za-z"],
  ["blank", " \\t"],
  ["cntrl", "\\0-\\x1f"],
  ["digit", "0-9"],
  ["graph", "!-~"],
  ["lower", "a-z"],
  ["print", " -~"],
  ["punct", "!-/:-@[-`{-~"],
  ["space", "\\s"],
  ["upper", "A-Z"],
  ["xdigit", "0-9A-Fa-f"],
]);

/**
 * A test of one character for [...], ., \w and the like.
 * @param {string} token
 */
function characterTest(token) {
  if (token[0] !== "[" && !/^(\.|\\[wWsS])$/.test(token)) {
    const literal = token.replace(/^\\/, "");
    return (/** @type {string} */ character) => character === literal;
  }
  const inside = token.slice(1, -1).replace(/\[:(\w*):\]|[\\\]]/g, (text, name) => {
    if (name !== undefined && !CHARACTER_CLASSES.has(name)) throw new SyntaxError(text);
    return CHARACTER_CLASSES.get(name) ?? `\\${text}`;
  });
  const set = new RegExp(token[0] === "[" ? `[${inside}]` : token, "su");
  return (/** @type {string} */ character) => set.test(character);
}

export class Expression {
  /**
   * Throws if the text is not valid, refers back to a group, or repeats too much.
   * @param {string} text
   */
  constructor(text) {
    this.tokens = [...(text.match(EXPRESSION_TOKEN) ?? [])].reverse();
    /** @type {ExpressionStep[]} */
    this.steps = [{ next: [] }];
    this.first = this.readChoice(false)(DONE);
    /** @type {Map<string, Reached>} */
    this.reached = new Map();
  }

  /** @param {ExpressionStep} step */
  add(step) {
    if (this.steps.length > MOST_STEPS) throw new RangeError("the expression is too long");
    return this.steps.push(step) - 1;
  }

  /**
   * @param {boolean} isInGroup
   * @returns {Piece}
   */
  readChoice(isInGroup) {
    /** @type {Piece[][]} */
    const choices = [[]];
    for (let token; (token = this.tokens.pop()) !== (isInGroup ? ")" : undefined);) {
      if (token === undefined) throw new SyntaxError("a group is not closed");
      if (token === "|") choices.unshift([]);
      else choices[0].push(this.readPiece(token));
    }
    return (next) =>
      this.add({
        next: choices.map((pieces) => pieces.reduceRight((to, piece) => piece(to), next)),
      });
  }

  /**
   * @param {string} token its first
   * @returns {Piece}
   */
  readPiece(token) {
    if (/^([*+?{]|\[$|\\[1-9]?$)/.test(token)) throw new SyntaxError(token);
    if (Object.hasOwn(ANCHORS, token))
      return (next) => this.add({ next: [next], around: ANCHORS[token] });
    const takes = characterTest(token);
    /** @type {Piece} */
    let piece = token === "(" ? this.readChoice(true) : (next) => this.add({ next: [next], takes });
    while (/^([*+?]|\{.+\})$/.test(this.tokens.at(-1) ?? ""))
      piece = this.repeated(piece, this.tokens.pop() ?? "");
    return piece;
  }

  /**
   * @param {Piece} piece
   * @param {string} times
   * @returns {Piece}
   */
  repeated(piece, times) {
    const range = { "*": "0,", "+": "1,", "?": "0,1" }[times] ?? times.slice(1, -1);
    const [least, most = least] = range.split(",");
    if (most && Number(most) < Number(least)) throw new SyntaxError(times);
    return (next) => {
      let first = this.add({ next: [next] });
      if (!most) this.steps[first].next.push(piece(first));
      for (let i = Number(least); i < Number(most); i++)
        first = this.add({ next: [piece(first), next] });
      for (let i = 0; i < Number(least); i++) first = piece(first);
      return first;
    };
  }

  /**
   * @param {number[]} steps
   * @param {string} last a character that stands for the one just read
   */
  reach(steps, last) {
    const key = last + steps.join();
    if (this.reached.size > MOST_REACHED) this.reached.clear();
    if (!this.reached.has(key)) this.reached.set(key, { steps, last, after: new Map() });
    return /** @type {Reached} */ (this.reached.get(key));
  }

  /**
   * Where a character leads, or null if a match ends before it. A match can start anywhere.
   * @param {Reached} from
   * @param {string} character "" at the end
   */
  follow(from, character) {
    const [open, taken] = [new Set([this.first, ...from.steps]), new Set()];
    for (const id of open) {
      const { next, takes, around } = this.steps[id];
      if (id === DONE) return null;
      if (takes?.(character)) taken.add(next[0]);
      if (!takes && (around?.(from.last, character) ?? true)) for (const to of next) open.add(to);
    }
    return this.reach([...taken].sort(), isWordCharacter(character) ? "w" : " ");
  }

  /** @param {string} text */
  isFoundIn(text) {
    let at = this.reach([], "");
    const step = (/** @type {string} */ character) => {
      let next = at.after.get(character);
      if (next === undefined) at.after.set(character, (next = this.follow(at, character)));
      at = next ?? at;
      return next === null;
    };
    for (const character of text) if (step(character)) return true;
    return step("");
  }
}
