// Everything that the game sends, and what it means.

import { send } from "../../lib/api.js";
import { button, segmented, textInput } from "../../lib/controls.js";
import { fill, h, setText } from "../../lib/dom.js";
import { badge, card, empty, heading } from "../../lib/panels.js";
import { livePlot } from "../../lib/plot.js";
import { t } from "../../lib/text.js";
import { mapParameter } from "../profiles/links.js";
import { finder } from "./finder.js";
import { explanationOf, reference, titleOf } from "./glossary.js";
import { parameterTable, valueText } from "./table.js";

const PERIOD_MS = 100;
const MAX_SEARCH_LENGTH = 512;

export function mount(root, page) {
  const query = { search: "", show: "all" };
  const side = h("aside");
  let showChosen;
  const choose = (row) => {
    query.chosen = row ? [row.source, row.name] : undefined;
    const element = row ? detail(row, page, () => choose(null)) : card({ title: t("parameters.reference_title"), lead: t("parameters.reference_lead") }, h("div", reference()));
    showChosen = element.show;
    fill(side, element);
  };
  const table = parameterTable(choose);
  const narrow = (change) => {
    Object.assign(query, change);
    table.scrollTop = 0;
  };
  const search = textInput(t("common.search"), "", null,
    { type: "search", placeholder: t("parameters.search"), onInput: (text) => narrow({ search: text.slice(0, MAX_SEARCH_LENGTH) }) });
  const filters = ["all", "moving", "used"].map((name) => [name, t(`parameters.show.${name}`)]);
  const [count, touch] = [h("p.help.count"), finder(page)];
  const nothing = empty("parameters", t("parameters.empty_title"), t("parameters.empty_text"));
  root.append(
    heading(t("shell.nav.parameters"), t("parameters.lead"), button(t("parameters.touch"), touch.start, { icon: "target", look: "primary" })),
    touch,
    h(".browser", h(".card.listing", h(".row", search, segmented(t("parameters.filter"), filters, "all", (show) => narrow({ show }))), table, nothing, count), side));
  choose(null);
  nothing.hidden = true;

  page.every(PERIOD_MS, async () => {
    const rows = table.window();
    const found = await send("query_parameters", { ...query, ...rows });
    [table.hidden, nothing.hidden] = [!found.stored, found.stored > 0];
    table.show(rows.first, found);
    setText(count, found.stored ? t("parameters.count", { matching: found.matching, stored: found.stored }) : "");
    showChosen?.(found.chosen);
  });
}

function detail({ name }, page, close) {
  const [value, used, plot] = [h("output.big", { "aria-live": "off" }), badge(), livePlot(name)];
  const closer = button(t("common.close"), close, { icon: "close", iconOnly: true, look: "quiet" });
  const element = card({ title: titleOf(name) || t("parameters.own"), actions: closer },
    h("p.mono", name), h(".row", value, used), plot,
    button(t("parameters.map"), () => mapParameter(page, name), { icon: "profiles", look: "primary" }),
    explanationOf(name));
  element.show = (row) => {
    const current = row?.name === name ? row : null;
    setText(value, current ? valueText(current) : t("common.no_value"));
    used.set(current?.used ? t("parameters.used") : "", "accent");
    plot.add({ [name]: current && !current.stale ? Number(current.value) : null });
  };
  return element;
}
