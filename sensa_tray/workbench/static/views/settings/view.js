// Every key of settings.toml, saved as it is changed, and this browser's own choices.

import { formField } from "../../forms/inputs.js";
import { parameterNames } from "../../forms/offers.js";
import { savedControls } from "../../forms/saved.js";
import { shapes, wordsFor } from "../../forms/shapes.js";
import { ApiError, send } from "../../lib/api.js";
import { redrawAll } from "../../lib/canvas.js";
import { segmented } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { toast } from "../../lib/feedback.js";
import { card, field, heading } from "../../lib/panels.js";
import { applyTheme, preference, setPreference } from "../../lib/preferences.js";
import { t } from "../../lib/text.js";
import { fileEdits } from "./file-edits.js";

// The profile and the devices have views of their own, as has a table of names such as Posy's avatars.
const ELSEWHERE = ["format", "profile", "devices"];

export async function mount(root, page) {
  const saved = savedControls();
  const fields = (await shapes()).settings.fields.filter(({ key }) => !ELSEWHERE.includes(key));

  const setting = (table, shape) => {
    const path = [table, shape.key].filter(Boolean);
    const read = (settings) => path.reduce((value, key) => value[key], settings);
    const write = async (value) => {
      await send("change_settings", { changes: [[path, value]] });
      element.fail("");
      toast(t("common.saved"));
    };
    const refused = (error) => {
      if (!(error instanceof ApiError)) throw error;
      if (element.isConnected) element.fail(error.fault);
      else toast(error.message, "bad");
    };
    const make = (change) =>
      formField(table || "settings", shape, read(page.status.settings), (value) => change(value).catch(refused), hintsFor(table, shape, page));
    const element = saved.add(read, write, make);
    return element;
  };
  const section = (table) => {
    const { label, help } = wordsFor("settings", table);
    return card({ title: label, lead: help }, h(".form", table.fields.filter(({ type }) => type !== "dict").map((shape) => setting(table.key, shape))));
  };

  const plain = fields.filter((shape) => shape.type !== "table");
  root.append(
    heading(t("shell.nav.settings"), t("settings.lead")),
    fileEdits(page),
    card(t("settings.general"), h(".form", appearance(), plain.map((shape) => setting("", shape)))),
    ...fields.filter((shape) => shape.fields?.length).map(section),
    h("p.help", t("settings.about", { version: page.status.version, path: page.status.profiles_folder })));
  page.onStatus((status) => saved.update(status.settings));
}

function hintsFor(table, { key }, page) {
  if (table !== "avatar_menu") return {};
  return { offers: key === "profiles" ? () => page.status.profiles : parameterNames };
}

function appearance() {
  const choice = (name, values, after) => {
    const options = values.map((value) => [value, t(`settings.choice.${value}`)]);
    const choose = (value) => (setPreference(name, value), after());
    return field(t(`settings.${name}`), segmented(t(`settings.${name}`), options, preference(name), choose), t("settings.this_browser"));
  };
  return [
    choice("language", ["auto", "en", "zh", "ja"], () => location.reload()),
    choice("theme", ["auto", "light", "dark"], () => (applyTheme(), redrawAll())),
  ];
}
