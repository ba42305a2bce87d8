// What a search matches: the same as a filter on the command line. It follows profile/match.c and
// transform/pattern.c, and a test holds them together. The page and the SVG share it.
import { Expression } from "./expression.js";

/**
 * @typedef {object} Spellings
 * @property {string[]} names the forms that boxes show, longest first
 * @property {string[]} [aliases] other forms
 * @property {string[]} [typedNames] the forms that start with a return type
 * @property {string} [suffix] in folded text
 * @property {string} [kind] this and the next two only in the page
 * @property {string} [object]
 * @property {{file: string} | null} [place]
 */

/** The stars that belong to names. */
const STARS_OF_NAMES = new RegExp(
  [
    /(?<=\boperator(->)?)\*+(?=$|[=(<])/, // operator*
    /(?<=[\w$>])(?<!\boperator(->)?)\*+(?=[,)>& ])/, // f(char*)
    /(?<= \()\*+(?=\))/, // void (*)()
    /(?<=\.\()\*+(?=\w)/, // pkg.(*T).f
    /(?<=[^*])\*+(?=const |mut )/, // <*const T>::f
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const isGlob = (/** @type {string} */ pattern) => /[*?]/.test(pattern.replace(STARS_OF_NAMES, ""));

/**
 * @param {string} glob
 * @param {string} text
 */
function matchesGlob(glob, text) {
  let [at, afterStar, retry] = [0, -1, 0];
  for (let i = 0; i < text.length;) {
    if (glob[at] === "*") {
      afterStar = ++at;
      retry = i;
    } else if (glob[at] === "?" || glob[at] === text[i]) {
      at++;
      i++;
    } else if (afterStar >= 0) {
      at = afterStar;
      i = ++retry;
    } else {
      return false;
    }
  }
  return /^\**$/.test(glob.slice(at));
}

/**
 * @param {string} pattern
 * @returns {(spellings: Spellings) => boolean}
 */
function wholeNameTest(pattern) {
  const hasWildcards = isGlob(pattern);
  const mayHaveType = pattern[0] === "*" || pattern.includes(" ");
  const matches = (/** @type {string} */ form) =>
    hasWildcards ? matchesGlob(pattern, form) : form === pattern;
  return ({ names, aliases = [], typedNames = [] }) =>
    names[0] === pattern ||
    names.some((form) => matches(form) && !typedNames.includes(form)) ||
    aliases.some(matches) ||
    (mayHaveType && typedNames.some(matches));
}

/**
 * An operator or a name such as [unknown] is plain text, and so is what is no valid expression.
 * @param {string} pattern
 * @returns {(text: string) => boolean}
 */
function searchTest(pattern) {
  const isOperator = /^([^*\\$]*:)?operator[-+*/%^&|~!=<>()[\],]+$/.test(pattern);
  if (isOperator || /^\[[^[^-]{2,}\]$/.test(pattern)) return (text) => text.includes(pattern);
  try {
    const expression = new Expression(pattern);
    return (text) => expression.isFoundIn(text);
  } catch {
    return (text) => text.includes(pattern);
  }
}

/**
 * For obj:GLOB, src:GLOB and pushed:GLOB. Any other pattern matches nothing here.
 * @param {string} pattern
 * @returns {(spellings: Spellings) => boolean}
 */
function originTest(pattern) {
  const [, prefix, glob] = /^(obj|src|pushed):(?!:)(.*)/s.exec(pattern) ?? [];
  const matchesEnd = (path = "") =>
    path !== "" && [glob, `*/${glob.replace(/^\//, "")}`].some((end) => matchesGlob(end, path));
  return ({ names: [name], kind, object, place }) => {
    if (prefix === "pushed") return kind === "label" && matchesGlob(glob, name);
    return !!prefix && matchesEnd(prefix === "obj" ? object : place?.file);
  };
}

/** @typedef {"" | "function" | "frame"} Match "frame" if only its suffix or origin makes it one */

/**
 * @param {string} pattern
 * @param {Spellings[]} all
 * @returns {Match[]}
 */
function matchAsTyped(pattern, all) {
  const byOrigin = all.map(originTest(pattern));
  if (byOrigin.includes(true)) return byOrigin.map((isMatch) => (isMatch ? "frame" : ""));
  const named = all.map(wholeNameTest(pattern));
  if (named.includes(true) && !(pattern.includes(".*") && isGlob(pattern)))
    return named.map((isNamed) => (isNamed ? "function" : ""));
  const isFoundIn = searchTest(pattern);
  return all.map(({ names: [name], suffix }, i) => {
    if (named[i] || isFoundIn(name)) return "function";
    return suffix && (isFoundIn(name + suffix) || matchesGlob(pattern, name + suffix))
      ? "frame"
      : "";
  });
}

/**
 * Where the command line would find nothing, a pattern without capitals also finds names with them.
 * @param {string} pattern
 * @param {Spellings[]} all
 */
export function matchNames(pattern, all) {
  const matches = matchAsTyped(pattern, all);
  if (matches.some(Boolean) || /[A-Z]/.test(pattern.replace(/\\./g, "")))
    return { matches, ignoresCase: false };
  const lowered = all.map(({ names }) => ({ names: names.map((name) => name.toLowerCase()) }));
  return { matches: matchAsTyped(pattern, lowered), ignoresCase: true };
}
