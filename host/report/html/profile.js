// The JSON report, with its indexes turned into links, and which function is chosen.

import { byId } from "./view.js";

export const profile = JSON.parse(byId("profile").textContent);
export const { summary, functions } = profile;

export const shareOf = (seconds) => (seconds > 0 ? seconds / summary.firmware_seconds : 0);
export const largestShare = functions.reduce((most, each) => Math.max(most, each.share), 0);

for (const each of functions) {
  Object.assign(each, { callers: [], callees: [], pieces: [] });
}
for (const edge of profile.edges) {
  functions[edge.caller].callees.push(edge);
  functions[edge.callee].callers.push(edge);
}
for (const piece of profile.code.pieces) {
  functions[piece.function].pieces.push(piece.instructions);
}

// The choice lives in the address, so that Back works and a link can name a function.
export const linkTo = (target) => `#function=${encodeURIComponent(target.name)}`;

export function choose(target) {
  location.hash = linkTo(target);
}

export function onChoice(show) {
  const update = () => {
    const name = new URLSearchParams(location.hash.slice(1)).get("function");
    const named = functions.find((each) => each.name === name);
    const chosen = named ?? functions.find((each) => each.kind === "function") ?? functions[0];
    if (chosen) {
      show(chosen, named !== undefined);
    }
  };
  addEventListener("hashchange", update);
  update();
}
