// The instructions of the hottest functions, which the source view can show in place of lines.
import { barStyle, baseName, element } from "./elements.js";
import { grouped } from "./numbers.js";

/** @import {SourceFile} from "./data.js" */

/**
 * @typedef {object} Instruction
 * @property {number} address
 * @property {number} count
 * @property {number} [taken]
 * @property {boolean} isTarget of a jump
 * @property {string} text
 * @property {string} file
 * @property {number} line
 * @property {string} inlined the inlined calls around it
 */

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} object
 * @property {string} file
 * @property {Instruction[]} instructions none if they are too many for a page
 */

/**
 * The row that says where an instruction and those after it come from.
 * @param {Instruction} instruction
 * @param {Map<string, SourceFile>} sources
 */
function originRow({ file, line, inlined }, sources) {
  const [, text] = sources.get(file)?.lines.find(([number]) => number === line) ?? [];
  return element(
    "tr.origin",
    {},
    [0, 1, 2].map(() => element("td")),
    element(
      "td.code",
      {},
      element("span.muted", { title: file }, `${baseName(file)}:${line}  `),
      text && element("code", {}, text.trim()),
      inlined && element("i.muted", { title: inlined }, `  inlined: ${inlined}`),
    ),
  );
}

/**
 * @param {Listing} listing
 * @param {Map<string, SourceFile>} sources
 */
export function listingTable({ instructions }, sources) {
  if (!instructions.length)
    return element("p.muted", {}, "It is too long for the page: use flamegrind annotate --asm.");
  const most = Math.max(...instructions.map(({ count }) => count));
  const hottest = instructions.find(({ count }) => count === most);
  const rows = instructions.flatMap((instruction, i) => {
    const { address, count, taken, isTarget, text, file, line, inlined } = instruction;
    const last = instructions[i - 1];
    const isNewOrigin = line !== last?.line || file !== last.file || inlined !== last.inlined;
    const row = element(
      `tr.instruction${instruction === hottest ? ".target" : ""}`,
      { style: barStyle(count, 3 * most) },
      element("td", {}, count && grouped(count)),
      element("td", {}, taken !== undefined && grouped(taken)),
      element("td.muted", {}, element("code", {}, isTarget && "› ", address.toString(16))),
      element("td.code", {}, element(count ? "code" : "code.muted", {}, text)),
    );
    return line && isNewOrigin ? [originRow(instruction, sources), row] : [row];
  });
  const headings = ["Count", "Taken", "Address", ""].map((text) =>
    element("th", { scope: "col" }, text),
  );
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, headings)),
    element("tbody", {}, rows),
  );
}
