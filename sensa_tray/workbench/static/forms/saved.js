// Controls whose changes are saved at once, and which follow the saved value.

import { whenChanged } from "../lib/dom.js";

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
      const change = (value) => {
        pending += 1;
        const done = writing.then(() => write(value)).finally(() => (pending -= 1));
        writing = done.catch(() => control.set(read(latest)));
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
