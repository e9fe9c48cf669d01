// Puts the page together. The bar comes first, so that the Tab key reaches Stop before any view.

import { redrawAll } from "../lib/canvas.js";
import { h } from "../lib/dom.js";
import { toasts } from "../lib/feedback.js";
import { applyTheme } from "../lib/preferences.js";
import { language } from "../lib/text.js";
import { navigation, startRouting } from "./router.js";
import { safetyBar } from "./safety-bar.js";
import { followStatus, onStatus } from "./status.js";

document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
applyTheme();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  applyTheme();
  redrawAll();
});

const bar = safetyBar();
const main = h("main", { tabindex: -1 });
document.body.append(bar, navigation(), main, toasts);

onStatus(() => document.body.classList.toggle("offline", false));
await followStatus(() => {
  bar.showOffline();
  document.body.classList.add("offline");
});
await startRouting(main);
