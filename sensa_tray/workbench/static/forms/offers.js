// Names that a field can offer, from the avatar as it is now.

import { send } from "../lib/api.js";

export async function parameterNames() {
  const lists = await Promise.all([send("list_parameters"), send("list_avatar_parameters").catch(() => [])]);
  return lists.flat().map((parameter) => parameter.name).sort();
}

/** The first group of `pattern`, in each name that matches it. */
export const namesLike = (pattern) => async () => (await parameterNames()).map((name) => pattern.exec(name)?.[1]).filter(Boolean);

export const partPaths = (status) => ["*", "socket/*", "plug/*", "zone/*", ...status.game.avatar.parts];
