// The flame graph, with callers above their callees. Only frames wide enough to see are drawn.

import { bindInput, navigate, onSettings, setting } from "./address.js";
import { SCOPE_KEYS, scope, shareOf } from "./scope.js";
import { Search } from "./search.js";
import { growTree } from "./tree.js";
import {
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
    "Time by source file and function. Build with STACKS to see who calls what.",
  ],
};

const targetOf = (node) => scope.byIndex.get(node.frame.function);

// The children of `parent` from `first` on, as one frame.
function restOf(parent, first) {
  const children = parent.children.slice(first);
  const total = children.reduce((sum, child) => sum + child.total, 0);
  const frame = { name: `${formatCount(children.length)} more`, kind: "rest" };
  const [owner, offset] =
    parent.frame.kind === "rest" ? [parent.parent, parent.first] : [parent, 0];
  const id = `${owner.id}_${offset + first}`;
  return { id, frame, total, own: 0, parent: owner, first: offset + first, children };
}

function zoomedNode(nodes) {
  const [id, first] = setting("zoom").split("_").map(Number);
  const node = nodes[id]?.total > 0 ? nodes[id] : nodes[0];
  return first in node.children ? restOf(node, first) : node;
}

function ownFigures(node) {
  const target = targetOf(node);
  const here = formatShare(shareOf(node.own));
  if (node.frame.kind !== "function" || !target) {
    return node.own > 0 && `${here} in itself`;
  }
  const self = formatShare(target.share);
  return `Self ${self}${here === self ? "" : `, of which ${here} here`}`;
}

class Flame {
  constructor() {
    this.box = byId("flame");
    this.shapes = new Map();

    // The second click of a double click would land on whatever the first one put there.
    const nodeAt = (event) => event.target.closest(".frame")?.node;
    this.box.onclick = (event) => event.detail < 2 && nodeAt(event) && this.zoom(nodeAt(event));
    this.box.onmouseover = (event) => this.describe(nodeAt(event));
    this.box.onmouseleave = () => this.describe(null);
    this.box.onkeydown = (event) => this.press(event);
    byId("reset").onclick = () => this.zoom(this.nodes[0]);
    byId("idle").onchange = ({ target }) => navigate({ idle: target.checked ? "shown" : "hidden" });
    byId("search").onkeydown = (event) => {
      if (event.key === "Enter") {
        this.search.step(event.shiftKey ? -1 : 1);
        this.showMatch();
      }
    };
    new ResizeObserver(() => this.box.clientWidth !== this.width && this.draw()).observe(this.box);
  }

  shape(node, level, left, part) {
    const { name, kind } = node.frame;
    const target = targetOf(node);
    const label = part * this.width >= NARROWEST_LABEL_PIXELS ? name : "";
    const shape = element(
      "div",
      { className: `frame ${kind}`, node, level, left, below: [] },
      label,
    );
    shape.style.cssText = `top:${level * LEVEL_PIXELS}px;left:${100 * left}%;width:${100 * part}%`;
    shape.classList.toggle("pseudo", target?.kind !== "function");
    shape.classList.toggle("match", this.search.matches(node));
    shape.classList.toggle("chosen", kind === "function" && name === this.chosen);
    setHeat(shape, kind === "inlined" ? shareOf(node.self) : target?.share, scope.largestShare);
    this.shapes.set(node, shape);
    this.levels = Math.max(this.levels, level + 1);
    return shape;
  }

  // Children too narrow to draw become one frame, or their time would look like the parent's own.
  visibleChildren(node) {
    const least = (NARROWEST_PIXELS / this.width) * this.zoomed.total;
    const wide = node.children.filter((child) => child.total >= least);
    const rest = restOf(node, wide.length);
    if (rest.total < least || (node.frame.kind === "rest" && node !== this.zoomed)) {
      return wide;
    }
    return [...wide, rest];
  }

  drawBelow(top) {
    const pending = [[this.zoomed, top, 0]];
    while (pending.length > 0) {
      const [node, level, left, parent] = pending.pop();
      const below = level < MOST_LEVELS ? this.visibleChildren(node) : [];
      Object.assign(this.shape(node, level, left, node.total / this.zoomed.total), {
        parent,
        below,
      });
      let next = left;
      for (const child of below) {
        pending.push([child, level + 1, next, node]);
        next += child.total / this.zoomed.total;
      }
    }
  }

  // A match is drawn however narrow or deep it is, with the frames that lead to it.
  drawPathTo(match) {
    const path = [];
    for (let node = match; !this.shapes.has(node); node = node.parent) {
      path.push(node);
    }
    for (const node of path.reverse()) {
      const parent = this.zoomed.children.includes(node) ? this.zoomed : node.parent;
      const { level, left } = this.shapes.get(parent);
      const before = parent.children.slice(0, parent.children.indexOf(node));
      const offset = before.reduce((sum, each) => sum + each.total, 0) / this.zoomed.total;
      const shape = this.shape(node, level + 1, left + offset, node.total / this.zoomed.total);
      shape.classList.add("sliver");
    }
    const shape = this.shapes.get(match);
    shape.classList.add("current");
    if (shape.textContent === "") {
      shape.dataset.name = match.frame.name;
      shape.classList.add(shape.left > 0.5 ? "named-left" : "named-right");
    }
  }

  draw() {
    if (byId("flame-card").hidden) {
      return;
    }
    this.width = this.box.clientWidth;
    this.levels = 0;
    this.shapes.clear();
    const ancestors = [];
    for (let up = this.zoomed.parent; up && ancestors.length < MOST_ANCESTORS; up = up.parent) {
      ancestors.unshift(up);
    }
    for (const [level, node] of ancestors.entries()) {
      const below = [ancestors[level + 1] ?? this.zoomed];
      Object.assign(this.shape(node, level, 0, 1), { below }).classList.add("above");
    }
    this.drawBelow(ancestors.length);
    if (this.search.current) {
      this.drawPathTo(this.search.current);
    }
    this.cursor = this.shapes.has(this.cursor) ? this.cursor : this.zoomed;
    this.shapes.get(this.cursor).classList.add("cursor");
    fill(byId("frames"), this.shapes.values());
    byId("frames").style.height = `${this.levels * LEVEL_PIXELS}px`;
    this.box.classList.toggle("searching", this.search.query !== "");
  }

  zoom(node) {
    // The page below must not jump under the pointer.
    this.box.style.minHeight = `${this.box.offsetHeight}px`;
    const target = targetOf(node);
    navigate({ zoom: node.id || "", ...(target && { function: target.name }) });
  }

  // Where the core mostly sleeps, idle time would leave no room for the code.
  showTree() {
    const { tree, times, functions } = scope;
    const idle = functions.find((each) => each.kind === "idle" && each.share > 0 && each.share < 1);
    const withIdle = !idle || { "": idle.share <= 0.5, shown: true }[setting("idle")];
    const isShown = (id) => withIdle || tree.frames[tree.nodes[id].frame].function !== idle.index;
    this.nodes = growTree(
      tree,
      times.map((time, id) => (isShown(id) ? time : 0)),
    );
    const [badge, note] = ORIGINS[tree.origin];
    byId("flame-card").hidden = !(this.nodes[0].total > 0);
    byId("idle-switch").hidden = !idle;
    byId("idle").checked = withIdle;
    byId("origin").textContent = badge;
    byId("origin").className = `badge ${tree.origin}`;
    byId("origin-note").textContent = note;
    this.box.style.minHeight = "";
  }

  showZoom() {
    this.zoomed = this.cursor = zoomedNode(this.nodes);
    byId("reset").disabled = this.zoomed === this.nodes[0];
    this.search = new Search(setting("search"), this.zoomed);
    this.chosen = setting("function");
    this.box.scrollTop = 0;
    this.showMatch();
  }

  showMatch() {
    const { query, found, seconds, position, current } = this.search;
    const zoomed = this.zoomed !== this.nodes[0];
    const share = formatShare(zoomed ? seconds / this.zoomed.total : shareOf(seconds));
    const tally = current
      ? `${formatCount(position + 1)} of ${formatCount(found.length)}, in all ${share}`
      : "No match";
    const within = zoomed ? ` ${current ? "of" : "in"} the zoom` : "";
    byId("matches").textContent = query === "" ? "" : tally + within;
    this.cursor = current ?? this.zoomed;
    this.draw();
    if (this.shapes.has(current)) {
      reveal(this.box, this.shapes.get(current));
    }
    this.describe(null);
  }

  showChoice(arrived) {
    if (this.chosen !== setting("function")) {
      this.chosen = setting("function");
      this.draw();
    }
    const shape = this.box.querySelector(".chosen");
    if (arrived && shape) {
      reveal(this.box, shape);
    }
  }

  // With no node under the pointer, it describes the match or the zoom.
  describe(pointed) {
    const node = pointed ?? this.search.current ?? (this.zoomed.parent && this.zoomed);
    const status = byId("flame-status");
    if (!node) {
      const hint =
        "Width is time. Warm functions spend much of it themselves. Italics are inlined. Click to zoom.";
      status.replaceChildren(element("span", { className: "hint" }, hint));
      return;
    }
    const figures = [
      node.frame.kind === "inlined" && `inlined in ${targetOf(node)?.name}`,
      `${formatShare(shareOf(node.total))} (${formatTime(node.total)})`,
      node.frame.kind === "other" ? "stacks too small to keep" : ownFigures(node),
    ];
    status.replaceChildren(
      element("span", { className: "name" }, node.frame.name),
      element("span", { className: "hint" }, figures.filter(Boolean).join(" · ")),
    );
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
    if (event.key === "Enter") {
      this.zoom(this.cursor);
    } else if (event.key === "Escape") {
      navigate({ zoom: "", search: "" });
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
  const flame = new Flame();
  bindInput(byId("search"), "search");
  onSettings([...SCOPE_KEYS, "idle"], () => flame.showTree());
  onSettings([...SCOPE_KEYS, "idle", "zoom", "search"], () => flame.showZoom());
  onSettings(["function"], (arrived) => flame.showChoice(arrived));
}
