// The flame graph, with callers above their callees. Only frames wide enough to see are drawn.

import { choose, functions, largestShare, onChoice, profile, shareOf } from "./profile.js";
import {
  baseName,
  byId,
  element,
  fill,
  formatCount,
  formatShare,
  formatTime,
  reveal,
  setHeat,
} from "./view.js";

const LEVEL_PIXELS = 19;
const NARROWEST_PIXELS = 3;
const NARROWEST_LABEL_PIXELS = 44;
const MOST_LEVELS = 120;
const MOST_ANCESTORS = 12;

const ORIGINS = {
  measured: ["Measured from stacks", ""],
  estimated: [
    "Estimated from call counts",
    "Each function’s time is shared among its callers as if all its calls took equally long. " +
      "Build with STACKS to measure it.",
  ],
  flat: [
    "No call stacks",
    "Time by source file and function. Build with STACKS or CALLS to see who calls what.",
  ],
};

function adopt(parent, child) {
  child.parent = parent;
  parent.children.push(child);
}

// Without callers, files are the only structure that there is.
function groupByFile(parent) {
  const groups = new Map();
  for (const child of parent.children.splice(0)) {
    const path = child.target?.file ?? "";
    if (!groups.has(path)) {
      const frame = { name: path ? baseName(path) : "no source", kind: "file" };
      groups.set(path, { frame, self: 0, total: 0, children: [] });
      adopt(parent, groups.get(path));
    }
    groups.get(path).total += child.total;
    adopt(groups.get(path), child);
  }
  parent.children.sort((a, b) => b.total - a.total);
}

function buildTree({ origin, frames, nodes }) {
  for (const node of nodes) {
    node.frame = frames[node.frame];
    node.target = functions[node.frame.function];
    node.frame.self = (node.frame.self ?? 0) + node.self;
    node.children = [];
    if (node.parent !== null) {
      adopt(nodes[node.parent], node);
    }
  }
  const [root] = nodes;
  root.frame.name = "all";
  if (origin === "flat") {
    const contexts = root.children.filter((child) => child.frame.kind === "context");
    (contexts.length > 0 ? contexts : [root]).forEach(groupByFile);
  }
  return root;
}

class Flame {
  constructor(root) {
    this.box = byId("flame");
    this.root = this.zoomed = this.cursor = root;
    this.query = "";
    this.shapes = new Map();

    const nodeAt = (event) => event.target.closest(".frame")?.node;
    this.box.onclick = (event) => nodeAt(event) && this.zoom(nodeAt(event));
    this.box.onmouseover = (event) => this.describe(nodeAt(event));
    this.box.onmouseleave = () => this.describe(this.zoomed === root ? null : this.zoomed);
    this.box.onkeydown = (event) => this.press(event);
    byId("reset").onclick = () => this.zoom(root);
    byId("search").oninput = (event) => this.search(event.target.value);
    new ResizeObserver(() => this.box.clientWidth !== this.width && this.draw()).observe(this.box);
    onChoice((chosen, byReader) => {
      this.chosen = byReader ? chosen : null;
      this.draw();
    });
    this.describe(null);
  }

  matches(node) {
    if (node.frame.kind === "rest") {
      return node.children.some((child) => this.matches(child));
    }
    return this.query !== "" && node.frame.name.toLowerCase().includes(this.query);
  }

  shape(node, level, left, part) {
    const { name, kind } = node.frame;
    const label = part * this.width >= NARROWEST_LABEL_PIXELS ? name : "";
    const shape = element("div", { className: `frame ${kind}`, node }, label);
    shape.style.cssText = `top:${level * LEVEL_PIXELS}px;left:${100 * left}%;width:${100 * part}%`;
    shape.classList.toggle("pseudo", node.target?.kind !== "function");
    shape.classList.toggle("match", this.matches(node));
    shape.classList.toggle("chosen", kind === "function" && node.target === this.chosen);
    setHeat(
      shape,
      kind === "inlined" ? shareOf(node.frame.self) : node.target?.share,
      largestShare,
    );
    this.shapes.set(node, shape);
    return shape;
  }

  // Children too narrow to draw become one frame, or their time would look like the parent's own.
  visibleChildren(node) {
    const least = (NARROWEST_PIXELS / this.width) * this.zoomed.total;
    const wide = node.children.filter((child) => child.total >= least);
    const narrow = node.children.slice(wide.length);
    const total = narrow.reduce((sum, child) => sum + child.total, 0);
    if (total < least || (node.frame.kind === "rest" && node !== this.zoomed)) {
      return wide;
    }
    const frame = { name: `${formatCount(narrow.length)} more`, kind: "rest" };
    return [...wide, { frame, total, self: 0, parent: node, children: narrow }];
  }

  draw() {
    this.width = this.box.clientWidth;
    this.shapes.clear();
    const ancestors = [];
    for (let up = this.zoomed.parent; up && ancestors.length < MOST_ANCESTORS; up = up.parent) {
      ancestors.unshift(up);
    }
    for (const [level, node] of ancestors.entries()) {
      const below = [ancestors[level + 1] ?? this.zoomed];
      Object.assign(this.shape(node, level, 0, 1), { below }).classList.add("above");
    }

    let levels = 0;
    const pending = [[this.zoomed, ancestors.length, 0]];
    while (pending.length > 0) {
      const [node, level, left, parent] = pending.pop();
      const below = level < MOST_LEVELS ? this.visibleChildren(node) : [];
      Object.assign(this.shape(node, level, left, node.total / this.zoomed.total), {
        parent,
        below,
      });
      levels = Math.max(levels, level + 1);
      let next = left;
      for (const child of below) {
        pending.push([child, level + 1, next, node]);
        next += child.total / this.zoomed.total;
      }
    }
    this.cursor = this.shapes.has(this.cursor) ? this.cursor : this.zoomed;
    this.shapes.get(this.cursor).classList.add("cursor");
    fill(byId("frames"), this.shapes.values());
    byId("frames").style.height = `${levels * LEVEL_PIXELS}px`;
    this.box.classList.toggle("searching", this.query !== "");
  }

  zoom(node) {
    // The page below must not jump under the pointer.
    this.box.style.minHeight = `${this.box.offsetHeight}px`;
    this.zoomed = this.cursor = node;
    byId("reset").disabled = node === this.root;
    this.draw();
    this.box.scrollTop = 0;
    this.describe(node);
    if (node.target) {
      choose(node.target);
    }
  }

  describe(node) {
    const status = byId("flame-status");
    if (!node) {
      const hint =
        "Width is time. Warm functions spend much of it themselves. Italics are inlined. Click to zoom.";
      status.replaceChildren(element("span", { className: "hint" }, hint));
      return;
    }
    const figures = [
      node.frame.kind === "inlined" && `inlined in ${node.target?.name}`,
      `${formatShare(shareOf(node.total))} (${formatTime(node.total)})`,
      node.self > 0 && `${formatShare(shareOf(node.self))} in itself`,
    ];
    status.replaceChildren(
      element("span", { className: "name" }, node.frame.name),
      element("span", { className: "hint" }, figures.filter(Boolean).join(" · ")),
    );
  }

  search(text) {
    this.query = text.trim().toLowerCase();
    // A match under another match is already counted.
    let seconds = 0;
    const pending = [...this.root.children];
    while (pending.length > 0) {
      const node = pending.pop();
      if (this.matches(node)) {
        seconds += node.total;
      } else {
        for (const child of node.children) {
          pending.push(child);
        }
      }
    }
    const found = seconds > 0 ? `${formatShare(shareOf(seconds))} matches` : "No match";
    byId("matches").textContent = this.query === "" ? "" : found;
    this.draw();
  }

  press(event) {
    const { parent = this.cursor.parent, below } = this.shapes.get(this.cursor);
    const siblings = this.shapes.get(parent)?.below ?? [];
    const moves = {
      ArrowUp: parent,
      ArrowDown: below[0],
      ArrowLeft: siblings[siblings.indexOf(this.cursor) - 1],
      ArrowRight: siblings[siblings.indexOf(this.cursor) + 1],
    };
    if (event.altKey || event.ctrlKey || event.metaKey) {
      return;
    }
    if (event.key === "Enter" || event.key === "Escape") {
      this.zoom(event.key === "Enter" ? this.cursor : this.root);
    } else if (event.key in moves) {
      event.preventDefault();
      this.moveTo(moves[event.key]);
    }
  }

  moveTo(node) {
    if (this.shapes.has(node)) {
      this.shapes.get(this.cursor).classList.remove("cursor");
      this.shapes.get(node).classList.add("cursor");
      this.cursor = node;
      reveal(this.box, this.shapes.get(node));
      this.describe(node);
    }
  }
}

export function showFlame() {
  const { origin, nodes } = profile.tree;
  const [badge, note] = ORIGINS[origin];
  byId("flame-card").hidden = !(nodes[0]?.total > 0);
  byId("origin").textContent = badge;
  byId("origin").classList.add(origin);
  byId("origin-note").textContent = note;
  if (!byId("flame-card").hidden) {
    new Flame(buildTree(profile.tree));
  }
}
