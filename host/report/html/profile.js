// The JSON report of the whole run, with what the page adds to it.

import { byId } from "./view.js";

export const profile = JSON.parse(byId("profile").textContent);
export const { summary } = profile;
export const isExact = summary.features.includes("exact");

for (const [index, each] of profile.functions.entries()) {
  Object.assign(each, { index, pieces: [] });
}
for (const piece of profile.code.pieces) {
  profile.functions[piece.function].pieces.push(piece.instructions);
}
