// Call trees: from the report's lists of frames and nodes to linked nodes, and what they measure.

import { profile } from "./profile.js";
import { baseName } from "./view.js";

function adopt(parent, child) {
  child.parent = parent;
  parent.children.push(child);
}

const longestFirst = (a, b) => b.total - a.total;

// Without callers, files are the only structure that there is.
function groupByFile(parent, nodes) {
  const groups = new Map();
  for (const child of parent.children.splice(0)) {
    const path = profile.functions[child.frame.function]?.file ?? "";
    if (!groups.has(path)) {
      const frame = { name: path ? baseName(path) : "no source", kind: "file" };
      groups.set(path, { id: nodes.length, frame, self: 0, own: 0, total: 0, children: [] });
      nodes.push(groups.get(path));
      adopt(parent, groups.get(path));
    }
    groups.get(path).total += child.total;
    adopt(groups.get(path), child);
  }
  parent.children.sort(longestFirst);
}

// Returns nodes by their id, with the root first. `times` has the time in each node itself. A
// node's `own` time also takes in what was inlined in it.
export function growTree({ origin, frames, nodes: listed }, times) {
  const nodes = listed.map((each, id) => {
    const self = times[id];
    return { id, frame: frames[each.frame], self, own: self, total: self, children: [] };
  });
  for (let id = nodes.length - 1; id > 0; id--) {
    const [node, parent] = [nodes[id], nodes[listed[id].parent]];
    parent.total += node.total;
    parent.own += node.frame.kind === "inlined" ? node.own : 0;
  }
  for (const node of nodes.slice(1).filter((each) => each.total > 0)) {
    adopt(nodes[listed[node.id].parent], node);
  }
  for (const node of nodes) {
    node.children.sort(longestFirst);
  }
  if (origin === "flat") {
    const contexts = nodes[0].children.filter((child) => child.frame.kind === "context");
    for (const parent of contexts.length > 0 ? contexts : [nodes[0]]) {
      groupByFile(parent, nodes);
    }
  }
  return nodes;
}

// A tree of one level, and its times, from functions alone.
export function flatTree(functions) {
  const frames = functions.map(({ name, index }) => ({ name, kind: "function", function: index }));
  frames.unshift({ name: "all", kind: "root" });
  const nodes = frames.map((_, frame) => ({ frame, parent: frame > 0 ? 0 : null }));
  return {
    tree: { origin: "flat", frames, nodes },
    times: [0, ...functions.map((each) => each.self)],
  };
}

// Returns each function's time with its callees, and the edges. A function or an edge takes a
// node's time only while it is not already on the stack, so recursion counts once.
export function measureCalls(root) {
  const totals = new Map();
  const edges = new Map();
  const enter = (map, key, fields, node) => {
    const entry = map.get(key) ?? { ...fields, depth: 0, seconds: 0 };
    map.set(key, entry);
    entry.seconds += entry.depth++ === 0 ? node.total : 0;
    return entry;
  };
  const pending = [{ node: root }];
  while (pending.length > 0) {
    const { node, caller, leaving } = pending.pop();
    if (leaving) {
      leaving.depth--;
      continue;
    }
    const callee = node.frame.kind === "function" ? (node.frame.function ?? undefined) : caller;
    if (callee !== undefined && callee !== caller) {
      pending.push({ leaving: enter(totals, callee, {}, node) });
      if (caller !== undefined) {
        pending.push({ leaving: enter(edges, `${caller} ${callee}`, { caller, callee }, node) });
      }
    }
    for (const child of node.children) {
      pending.push({ node: child, caller: callee });
    }
  }
  return { totals, edges: [...edges.values()] };
}
