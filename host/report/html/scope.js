// The part of the run that the graph, the table and the listings show: all of it, one task or
// handler, a span of the timeline, or one task in a span.

import { bindLink, navigate, onSettings, setting } from "./address.js";
import { chosenHistory, chosenSpan, samplesBetween } from "./history.js";
import { isExact, profile, summary } from "./profile.js";
import { flatTree, growTree, measureCalls } from "./tree.js";
import { byId, element, formatCounted, formatMoment, formatTime } from "./view.js";

export const SCOPE_KEYS = ["task", "timeline", "span"];

// { whole, seconds, tree, times, functions, byIndex, largestShare, timeAt(instruction) }
export const scope = {};

export const shareOf = (seconds) => (seconds > 0 ? seconds / scope.seconds : 0);

// A node of one scope's graph is none of another's.
export const changesForScope = (changes) => ({ ...changes, zoom: "" });

function link(functions, edges) {
  const byIndex = new Map(functions.map((each) => [each.index, each]));
  for (const each of functions) {
    Object.assign(each, { callers: [], callees: [] });
  }
  for (const edge of edges) {
    byIndex.get(edge.caller).callees.push(edge);
    byIndex.get(edge.callee).callers.push(edge);
  }
  const largestShare = functions
    .filter((each) => each.kind !== "idle")
    .reduce((most, each) => Math.max(most, each.share), 0);
  return { functions, byIndex, largestShare };
}

function wholeRun() {
  const { tree, functions } = profile;
  const edges = profile.edges.map((edge) => ({ ...edge, seconds: edge.self + edge.children }));
  const times = tree.nodes.map((node) => node.self);
  return {
    ...link(functions, edges),
    whole: true,
    seconds: summary.firmware_seconds,
    tree,
    times,
    timeAt: ([, , seconds]) => seconds,
  };
}

// `entries` are [function, address, seconds, samples]. `times` has theirs in each node of the tree.
function part(entries, tree, times) {
  const rows = new Map();
  const rowOf = (index) => {
    const blank = { self: 0, total: 0, samples: 0, calls: 0, self_calls: 0, cycle: null };
    rows.set(index, rows.get(index) ?? { ...profile.functions[index], ...blank });
    return rows.get(index);
  };
  const addresses = new Map();
  let seconds = 0;
  for (const [index, address, time, samples] of entries) {
    const row = rowOf(index);
    row.self += time;
    row.samples += samples;
    seconds += time;
    if (row.kind === "function") {
      addresses.set(address, (addresses.get(address) ?? 0) + time);
    }
  }
  const { totals, edges } =
    tree.origin === "measured" ? measureCalls(growTree(tree, times)[0]) : { edges: [] };
  for (const [index, total] of totals ?? []) {
    rowOf(index).total = total.seconds;
  }
  const functions = [...rows.values()].sort((a, b) => b.self - a.self);
  for (const each of functions) {
    Object.assign(each, {
      share: each.self / seconds || 0,
      total: Math.max(each.total, each.self),
    });
  }
  return {
    ...link(functions, edges),
    whole: false,
    seconds,
    ...(tree.origin === "estimated" ? flatTree(functions) : { tree, times }),
    timeAt: ([address]) => addresses.get(Number(address)) ?? 0,
  };
}

function taskAlone(context) {
  const { tree } = profile;
  const entries = profile.code.context_times
    .filter(([owner]) => owner === context)
    .map((entry) => entry.slice(1));
  const inside = [];
  const times = tree.nodes.map(({ frame, parent, self }, id) => {
    const { kind, name } = tree.frames[frame];
    inside[id] = kind === "context" ? name === profile.contexts[context].name : inside[parent];
    return inside[id] ? self : 0;
  });
  return part(entries, tree, times);
}

function spanAlone(recording, [from, to], context) {
  const { tree } = recording;
  const times = new Float64Array(tree.nodes.length);
  const entries = [];
  for (const { place, seconds, count } of samplesBetween(recording, from, to)) {
    if (place.function >= 0 && (context < 0 || place.context === context)) {
      entries.push([place.function, place.address, seconds, count]);
      times[place.node] += seconds;
    }
  }
  return part(entries, tree, times);
}

function describe(task, span) {
  const samples = scope.functions.reduce((total, each) => total + each.samples, 0);
  const stretch = span && `the ${formatTime(span[1] - span[0])} from ${formatMoment(span[0])}`;
  const counted = isExact ? "" : ` (${formatCounted(samples, "sample")})`;
  const text = `Below: only ${[task, stretch].filter(Boolean).join(", in ")}${counted}.`;
  const calls = summary.calls > 0 ? " Calls are counted for the whole run only." : "";
  byId("scope").hidden = scope.whole;
  byId("scope-text").textContent = text + calls;
}

export function taskLink(name) {
  const anchor = element("a", { className: "name", title: name }, name);
  return bindLink(anchor, changesForScope({ task: name }));
}

export function showScope() {
  let whole = null;
  byId("whole-run").onclick = () => navigate(changesForScope({ task: "", span: "" }));
  onSettings(SCOPE_KEYS, () => {
    const name = setting("task");
    const named = profile.contexts.findIndex((each) => each.name === name && each.selected);
    const context = profile.contexts.length > 1 ? named : -1;
    const span = chosenSpan();
    if (span) {
      Object.assign(scope, spanAlone(chosenHistory(), span, context));
    } else {
      whole ??= context < 0 ? wholeRun() : null;
      Object.assign(scope, context < 0 ? whole : taskAlone(context));
    }
    describe(context >= 0 && name, span);
    byId("no-task").textContent =
      name !== "" && named < 0 ? `This profile has no samples of a task or handler “${name}”.` : "";
  });
}
