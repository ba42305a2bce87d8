// Keeps the reader's choices in the browser's history, so that Back undoes one thing at a time.
import { defaultState, fromFragment, toFragment } from "./state.js";

/** @import {Profile} from "./profile.js" */
/** @import {State} from "./state.js" */

export class ViewHistory {
  /** @param {Profile} profile */
  constructor(profile) {
    this.profile = profile;
    this.defaults = defaultState(profile);
    this.lastRun = "";
  }

  /** The choices in the address. */
  read() {
    return fromFragment(location.hash.slice(1), this.profile);
  }

  /**
   * @param {"pushState" | "replaceState"} how
   * @param {State} state
   */
  write(how, state) {
    try {
      history[how](true, "", `${location.href.split("#")[0]}#${toFragment(state, this.defaults)}`);
    } catch {
      // Sandboxed previews allow no history. The page works without it.
    }
  }

  /**
   * The theme is a setting, not a step: it is in the address, but Back leaves it alone.
   * @param {State} last
   * @param {State} state
   * @param {string} run changes of one run, such as the letters of a search, are one step
   */
  record(last, state, run) {
    const [from, to] = [last, state].map((each) =>
      toFragment({ ...each, theme: "" }, this.defaults),
    );
    const isStep = from !== to && (!run || run !== this.lastRun);
    if (isStep && !history.state) this.write("replaceState", last);
    this.write(isStep ? "pushState" : "replaceState", state);
    if (from !== to) this.lastRun = run;
  }

  /**
   * The choices after Back or Forward, or after the reader has edited the address.
   * @param {State} last
   */
  restore(last) {
    const state = this.read();
    if (history.state || !state.theme) state.theme = last.theme;
    this.lastRun = "";
    this.write("replaceState", state);
    return state;
  }
}
