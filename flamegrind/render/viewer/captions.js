// Chooses what of a name fits in a box. The page and the SVG share it.

/**
 * The longest form that fits, or else the shortest one cut.
 * @param {string[]} forms longest first
 * @param {number} room
 * @param {(text: string) => number} widthOf
 */
export function fitCaption(forms, room, widthOf) {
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
