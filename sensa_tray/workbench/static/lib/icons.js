// Line icons on a grid of 24.

import { svg } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  overview: "M3 12h4l3-8 4 16 3-8h4",
  setup: `${ring(12, 12, 9)}M12 8v8M8 12h8`,
  parameters: "M9 6h12M9 12h12M9 18h12M4 6h.5M4 12h.5M4 18h.5",
  profiles: `M6 19c8 0 4-14 12-14${ring(4, 19, 2)}${ring(20, 5, 2)}`,
  devices: "M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3",
  tiles: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM18 18h2v2h-2z",
  explorer: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  posy: `${ring(12, 5, 2)}M5 10h14M12 10v5M8 21l4-6 4 6`,
  recordings: ring(12, 12, 9) + ring(12, 12, 3),
  report: "M6 3h9l4 4v14H6zM9 12h7M9 16h7",
  settings: `M3 7h10M19 7h2M3 17h2M11 17h10${ring(16, 7, 3)}${ring(8, 17, 3)}`,
  game: `M5 7h14a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2h-4l-3-3-3 3H5a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2z`,
  stop: "M8 3h8l5 5v8l-5 5H8l-5-5V8zM9.5 9.5h5v5h-5z",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  spatial: "M12 3l9 9-9 9-9-9zM12 11.5v1",
  check: "M5 13l4.5 4.5L19 7",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  info: `${ring(12, 12, 9)}M12 11v5M12 8v.1`,
  waiting: `${ring(12, 12, 9)}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  search: `${ring(11, 11, 7)}M16 16l5 5`,
  target: `${ring(12, 12, 7)}M12 2v5M12 17v5M2 12h5M17 12h5`,
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  edit: "M4 20l1-5L16 4l4 4L9 19z",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
  undo: "M8 4L4 8l4 4M4 8h10a6 6 0 0 1 0 12H8",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  arrow: "M4 12h16M14 6l6 6-6 6",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
