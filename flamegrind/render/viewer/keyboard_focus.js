// Keeps the keyboard's focus in its place while the page's parts rebuild their elements.

/** Where the focus goes if its element is gone: the part that held it, or else the main view. */
const FOCUS_HOMES = "#details, #source .lines";
const MAIN_VIEWS = "#graph, #functions";

const isDisplayed = (/** @type {Element | null | undefined} */ found) =>
  !!found?.getClientRects().length;

/**
 * An element that is built again is known by its data-key.
 * @param {() => void} rebuild
 */
export function keepingFocus(rebuild) {
  const focused = document.activeElement;
  const key = focused?.getAttribute("data-key");
  const home = focused?.closest(FOCUS_HOMES);
  rebuild();
  if (focused === document.body || isDisplayed(focused)) return;
  const twins = key ? document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`) : [];
  const heir = [...twins, home, ...document.querySelectorAll(MAIN_VIEWS)].find(isDisplayed);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}
