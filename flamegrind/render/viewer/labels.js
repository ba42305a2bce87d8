// Chooses what of a name fits in a box, and what a search matches. The page and the SVG share it.

/**
 * The longest form that fits, or else the shortest one cut.
 * @param {string[]} forms longest first
 * @param {number} room
 * @param {(text: string) => number} widthOf
 */
export function fitLabel(forms, room, widthOf) {
  // No character is narrower than two pixels, which spares measuring very long names.
  const fitting = forms.find((form) => form.length * 2 <= room && widthOf(form) <= room);
  if (fitting !== undefined) return fitting;
  const characters = [...forms[forms.length - 1].slice(0, room / 2)];
  const cutAt = (/** @type {number} */ count) => `${characters.slice(0, count).join("")}…`;
  let fits = 0;
  for (let tooMany = characters.length + 1; tooMany - fits > 1;) {
    const middle = (fits + tooMany) >> 1;
    if (widthOf(cutAt(middle)) <= room) fits = middle;
    else tooMany = middle;
  }
  return fits < 2 ? "" : cutAt(fits);
}

/**
 * A test of a frame's names. The query is a regular expression, but plain text that is not one,
 * or that is a name such as operator[], is found too. Case counts only if the query has capitals.
 * @param {string} query
 * @returns {(forms: string[]) => boolean}
 */
export function nameMatcher(query) {
  const flags = /[A-Z]/.test(query.replace(/\\./g, "")) ? "" : "i";
  const patterns = [new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), flags)];
  try {
    patterns.push(new RegExp(query, flags));
  } catch {
    // It is plain text.
  }
  return (forms) => forms.some((form) => patterns.some((pattern) => pattern.test(form)));
}
