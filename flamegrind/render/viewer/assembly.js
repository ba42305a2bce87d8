// The instructions of the hottest functions, which the source view can show in place of lines.
import { barStyle, element } from "./elements.js";
import { grouped } from "./numbers.js";

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {{address: number, count: number, taken?: number, text: string, file: string,
 *   line: number, inlined: string}[]} instructions
 */

/** @param {Listing} listing */
export function listingTable({ instructions }) {
  const most = Math.max(...instructions.map(({ count }) => count));
  const origins = instructions.map(({ file, line, inlined }) =>
    [line && `${file}:${line}`, inlined && `inlined: ${inlined}`].filter(Boolean).join("  "),
  );
  const rows = instructions.map(({ address, count, taken, text }, i) =>
    element(
      "tr",
      { style: barStyle(count, most) },
      element("td", {}, count && grouped(count)),
      element("td", {}, taken !== undefined && grouped(taken)),
      element("td.muted", {}, address.toString(16)),
      element("td.code", {}, element("code", {}, text)),
      element("td.code.muted", {}, origins[i] !== origins[i - 1] && origins[i]),
    ),
  );
  const headings = ["Count", "Taken", "Address", "", ""].map((text) =>
    element("th", { scope: "col" }, text),
  );
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, headings)),
    element("tbody", {}, rows),
  );
}
