// Controls whose changes are saved at once, and which follow the saved value.

import { whenChanged } from "../lib/dom.js";

// Time for a status to show a change that was saved.
const SETTLE_MS = 1500;

export function savedControls() {
  const followers = [];
  let latest;
  return {
    /**
     * `read(state)` gives the saved value, `write(value)` saves one, and `make(change)` builds the control.
     * A control whose change is refused goes back, so that it never shows a limit that is not in force.
     */
    add(read, write, make) {
      // One after another, so that the last of several quick clicks is also the last to be saved.
      let writing = Promise.resolve();
      let pending = 0;
      let comparing;
      // The program may have stored another value, or another window may have put the earlier one back.
      const compare = (value) => pending || JSON.stringify(read(latest)) === JSON.stringify(value) || control.set(read(latest));
      const change = (value) => {
        pending += 1;
        const done = writing.then(() => write(value)).finally(() => (pending -= 1));
        const compareLater = () => {
          clearTimeout(comparing);
          comparing = setTimeout(compare, SETTLE_MS, value);
        };
        writing = done.then(compareLater, () => control.set(read(latest)));
        return done;
      };
      const control = make(change);
      const show = whenChanged((value) => control.set(value));
      followers.push((state) => pending || show(read(state)));
      return control;
    },
    update(state) {
      latest = state;
      for (const follow of followers) follow(state);
    },
  };
}
