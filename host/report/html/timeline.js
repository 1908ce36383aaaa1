// The timeline's chart: its ruler, zoom and pan, and the choice of a span.

import { navigate, onSettings, setting } from "./address.js";
import { chosenHistory, chosenSpan, spanSetting } from "./history.js";
import { LANE_PIXELS, lanesOf, overlaysOf } from "./lanes.js";
import { profile } from "./profile.js";
import { changesForScope, taskLink } from "./scope.js";
import {
  byId,
  element,
  fill,
  formatCount,
  formatCounted,
  formatMoment,
  formatTime,
} from "./view.js";

const RULER_PIXELS = 22;
const PIXELS_BETWEEN_TICKS = 110;
const CLICK_PIXELS = 4;
const FEWEST_TICKS_IN_VIEW = 20;
const MOST_LANES = 400;
const COLOURS = "ink faint rule accent match hot cool neutral region ready blocked gap bad".split(
  " ",
);
const CHART_HINT =
  "Ctrl and the wheel zoom, and a drag pans. Click a bar or drag along the ruler to profile that span.";

// A canvas cannot read light-dark(), so an element resolves each colour.
function themeColours(probe) {
  const resolve = (name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  };
  return Object.fromEntries(COLOURS.map(resolve));
}

export function selectSpan(from, to, changes = {}) {
  navigate(changesForScope({ ...changes, span: from < to ? spanSetting(from, to) : "" }));
}

class Chart {
  constructor() {
    this.canvas = byId("lanes");
    this.canvas.onwheel = (event) => this.roll(event);
    this.canvas.onpointerdown = (event) => this.grab(event);
    this.canvas.onpointermove = (event) => this.move(event);
    this.canvas.onpointerup = (event) => this.release(event);
    this.canvas.onpointercancel = this.canvas.onpointerleave = () => this.describe(null);
    this.canvas.onkeydown = (event) => this.press(event);
    byId("zoom-in").onclick = () => this.zoom(0.5);
    byId("zoom-out").onclick = () => this.zoom(2);
    byId("zoom-all").onclick = () => this.zoom(Infinity);
    byId("select-view").onclick = () => selectSpan(this.from, this.to);
    new ResizeObserver(() => this.paint()).observe(this.canvas);
    addEventListener("themechange", () => this.recolour());
  }

  xOf = (time) => ((time - this.from) / (this.to - this.from)) * this.width;
  timeAt = (x) => this.from + (x / this.width) * (this.to - this.from);

  open(recording) {
    this.recording = recording;
    this.lanes = lanesOf(recording).slice(0, MOST_LANES);
    this.height = RULER_PIXELS + this.lanes.length * LANE_PIXELS;
    this.overlays = overlaysOf(recording, this.height - RULER_PIXELS);
    this.canvas.style.height = `${this.height}px`;
    const sampled = new Set(profile.contexts.map((each) => each.name));
    const nameOf = ({ name, kind }) =>
      ["task", "main", "handler"].includes(kind) && sampled.has(name) && sampled.size > 1
        ? taskLink(name)
        : element("span", { className: kind ? "name" : "hint", title: name }, name);
    fill(byId("lane-names"), this.lanes.map(nameOf));
    this.colours = themeColours(this.canvas);
    this.look(recording.start, recording.end);
    this.describe(null);
  }

  recolour() {
    this.colours = themeColours(this.canvas);
    this.paint();
  }

  look(from, to) {
    const { start, end, hz } = this.recording;
    const least = FEWEST_TICKS_IN_VIEW / hz;
    const length = Math.max(Math.min(to - from, end - start), least);
    this.from = Math.max(start, Math.min(from, end - length));
    this.to = this.from + length;
    byId("in-view").textContent = `${formatTime(length)} from ${formatMoment(this.from)}`;
    this.repaint();
  }

  frame([from, to]) {
    this.look(from - (to - from) / 4, to + (to - from) / 4);
  }

  // The time at `part` of the width stays where it is.
  zoom(factor, part = 0.5) {
    const { start, end, hz } = this.recording;
    const old = this.to - this.from;
    const length = Math.max(Math.min(old * factor, end - start), FEWEST_TICKS_IN_VIEW / hz);
    const from = this.from + part * (old - length);
    this.look(from, from + length);
  }

  pan(pixels) {
    this.look(this.timeAt(pixels), this.timeAt(this.width + pixels));
  }

  repaint() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.paint();
    });
  }

  paint() {
    this.width = this.canvas.clientWidth;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    this.paintRuler(pen);
    const paintAt = (row, layers) => {
      pen.save();
      pen.translate(0, RULER_PIXELS + row * LANE_PIXELS);
      for (const layer of layers) {
        layer.paint(pen, this, this.colours);
      }
      pen.restore();
    };
    for (const [row, lane] of this.lanes.entries()) {
      paintAt(row, lane.layers);
    }
    paintAt(0, this.overlays);
    this.paintSpan(pen, this.drag?.span ?? chosenSpan());
  }

  paintRuler(pen) {
    const least = ((this.to - this.from) * PIXELS_BETWEEN_TICKS) / Math.max(this.width, 1);
    const power = Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((each) => each * 10 ** power).find((each) => each >= least);
    const digits = Math.max(0, -Math.floor(Math.log10(step * 1.01)));
    const first = Math.ceil(this.from / step);
    for (let i = 0; i <= this.width / PIXELS_BETWEEN_TICKS; i++) {
      const time = (first + i) * step;
      pen.fillStyle = this.colours.rule;
      pen.fillRect(Math.round(this.xOf(time)), 0, 1, this.height);
      pen.fillStyle = this.colours.faint;
      pen.fillText(`${time.toFixed(digits)} s`, this.xOf(time) + 5, 14);
    }
  }

  paintSpan(pen, span) {
    if (span) {
      const [left, right] = span.map((time) => Math.max(-2, Math.min(this.xOf(time), this.width)));
      pen.fillStyle = this.colours.accent;
      pen.fillRect(left, 0, 1, this.height);
      pen.fillRect(right, 0, 1, this.height);
      pen.globalAlpha = 0.08;
      pen.fillRect(left, 0, right - left, this.height);
    }
  }

  // What is under the pointer: the uppermost layer's stretch, or null.
  hit({ offsetX, offsetY }) {
    const lane = this.lanes[Math.floor((offsetY - RULER_PIXELS) / LANE_PIXELS)];
    const slack = this.timeAt(1) - this.timeAt(0);
    const layers = lane ? [...lane.layers, ...this.overlays] : [];
    const hits = layers.map((layer) => layer.at(this.timeAt(offsetX), slack));
    return hits.findLast(Boolean) ?? null;
  }

  describe(hit) {
    const length = hit?.end > hit?.start ? `${formatTime(hit.end - hit.start)} ` : "";
    byId("lanes-status").replaceChildren(
      hit ? element("span", { className: "name" }, hit.label) : "",
      element(
        "span",
        { className: "hint" },
        hit ? `${length}at ${formatMoment(hit.start)}` : CHART_HINT,
      ),
    );
  }

  // A plain wheel is left to scroll the page.
  roll(event) {
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      this.zoom(
        2 ** (Math.max(-200, Math.min(event.deltaY, 200)) / 200),
        event.offsetX / this.width,
      );
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      event.preventDefault();
      this.pan(event.deltaX);
    }
  }

  grab(event) {
    if (event.button === 0) {
      const selects = event.shiftKey || event.offsetY < RULER_PIXELS;
      this.drag = { x: event.offsetX, time: this.timeAt(event.offsetX), selects };
      this.canvas.setPointerCapture(event.pointerId);
    }
  }

  move(event) {
    const drag = event.buttons & 1 ? this.drag : null;
    if (!drag) {
      this.describe(this.hit(event));
      return;
    }
    drag.moved ||= Math.abs(event.offsetX - drag.x) > CLICK_PIXELS;
    if (drag.moved && drag.selects) {
      drag.span = [drag.time, this.timeAt(event.offsetX)].sort((a, b) => a - b);
      this.repaint();
    } else if (drag.moved) {
      this.pan(this.xOf(drag.time) - event.offsetX);
    }
  }

  release(event) {
    const { drag } = this;
    this.drag = null;
    if (drag?.span) {
      selectSpan(Math.max(drag.span[0], this.from), Math.min(drag.span[1], this.to));
    } else if (drag && !drag.moved) {
      const hit = this.hit(event);
      selectSpan(hit?.start, hit?.end);
    }
  }

  press(event) {
    const action = {
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      ArrowLeft: () => this.pan(-this.width / 4),
      ArrowRight: () => this.pan(this.width / 4),
      Home: () => this.zoom(Infinity),
      Enter: () => selectSpan(this.from, this.to),
      Escape: () => selectSpan(),
    }[event.key];
    if (action && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      action();
    }
  }
}

function factsOfTimeline({ events, gaps, lost_events, triggers }) {
  const losses = gaps.filter((gap) => !gap.paused).length;
  const lost = `${lost_events > 0 ? formatCount(lost_events) : "some"} lost`;
  return [
    formatCounted(events, "event"),
    losses > 0 && `${lost} in ${formatCounted(losses, "gap")}`,
    triggers.length > 0 && `triggered a${triggers.at(-1).text.slice(1, -1)}`,
  ];
}

// Returns a function that brings a span into view.
export function showTimeline() {
  const chart = new Chart();
  const picker = byId("timeline-picker");
  const titleOf = (each, index) =>
    `${index + 1}: core ${each.core}, ${formatTime(each.end - each.start)}`;
  picker.append(...profile.timelines.map((each, index) => new Option(titleOf(each, index), index)));
  picker.hidden = profile.timelines.length < 2;
  picker.onchange = () => selectSpan(0, 0, { timeline: picker.value, track: "" });
  onSettings(["timeline"], () => {
    picker.value = setting("timeline") || 0;
    byId("timeline-facts").textContent = factsOfTimeline(chosenHistory())
      .filter(Boolean)
      .join(" · ");
    chart.open(chosenHistory());
  });
  let started = false;
  onSettings(["span"], () => {
    const span = chosenSpan();
    if (span && (!started || span[1] < chart.from || span[0] > chart.to)) {
      chart.frame(span);
    }
    started = true;
    chart.repaint();
  });
  return (span) => chart.frame(span);
}
