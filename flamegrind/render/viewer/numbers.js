// Writes numbers for people: exact, rounded to a few digits, or as a share.

/** @typedef {{unit: string, decimals: number}} Scale */

/**
 * Every digit of value / 10^decimals, with commas between thousands.
 * @param {bigint | number} value
 * @param {number} [decimals]
 */
export function grouped(value, decimals = 0) {
  const whole = typeof value === "bigint" ? value : BigInt(Math.round(value));
  const digits = (whole < 0n ? -whole : whole).toString().padStart(decimals + 1, "0");
  const integer = digits.slice(0, digits.length - decimals).replace(/\B(?=(\d{3})+$)/g, ",");
  const fraction = digits.slice(digits.length - decimals).replace(/0+$/, "");
  return (whole < 0n ? "−" : "") + integer + (fraction && `.${fraction}`);
}

/**
 * Three digits, or all of a whole number's.
 * @param {number} value
 */
export function rounded(value) {
  if (Math.abs(value) >= 100) return grouped(value);
  return String(Number(value.toPrecision(3))).replace("-", "−");
}

/** @type {Map<string, [number, string[]]>} */
const UNIT_STEPS = new Map([
  ["bytes", [1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]]],
  ["nanoseconds", [1000, ["ns", "µs", "ms", "s"]]],
  ["estimated nanoseconds", [1000, ["ns", "µs", "ms", "s"]]],
]);

/**
 * Such as "1.23 M" or "408 MiB".
 * @param {number} stored
 * @param {Scale} scale
 */
export function brief(stored, { unit, decimals }) {
  const [step, suffixes] = UNIT_STEPS.get(unit) ?? [1000, ["", "k", "M", "G", "T", "P", "E"]];
  let value = stored / 10 ** decimals;
  let index = 0;
  if (!UNIT_STEPS.has(unit) && Math.abs(value) < 10000) return rounded(value);
  for (; Math.abs(value) >= step - 0.5 && index < suffixes.length - 1; index++) value /= step;
  return `${rounded(value)} ${suffixes[index]}`;
}

/**
 * Such as "1.23 M instructions" or "408 MiB".
 * @param {number} stored
 * @param {Scale} scale
 */
export function briefWithUnit(stored, scale) {
  return brief(stored, scale) + (UNIT_STEPS.has(scale.unit) ? "" : ` ${scale.unit}`);
}

/**
 * As base/percent.h writes it: it never rounds something to nothing, or less than all to all.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const steps = whole ? Math.round((10000 * part) / whole) : 0;
  if (part > 0 && part < whole && steps % 10000 === 0) return steps ? ">99.99%" : "<0.01%";
  return `${(steps / 100).toFixed(2)}%`;
}

/**
 * Such as "−98.75%".
 * @param {number} before
 * @param {number} after
 */
export function relativeChange(before, after) {
  if (before === after) return "no change";
  if (!before) return "from 0";
  return (after < before ? "−" : "+") + percent(Math.abs(after - before), before).replace(">", "");
}
