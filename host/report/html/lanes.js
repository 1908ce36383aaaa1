// The lanes of a timeline, and how each is painted. However many events are in view, a lane costs
// no more than a few steps for each pixel.

import { countUpTo } from "./history.js";
import { isExact } from "./profile.js";

export const LANE_PIXELS = 22;
const NARROWEST_LABELLED_BAR = 36;

// Top and height within a lane.
const FULL = [2, 18];
const THIN = [9, 4];
const UNDER = [17, 4];

// Stretches of one colour. Where they overlap, as recursive calls do, the first covers the rest.
class Layer {
  constructor({ starts, ends }, colour, [top, height], labelOf) {
    Object.assign(this, { starts, ends, colour, top, height, labelOf });
    this.reach = new Float64Array(starts.length);
    this.covered = new Float64Array(starts.length + 1);
    for (let i = 0, reach = 0; i < starts.length; i++) {
      this.covered[i + 1] = this.covered[i] + Math.max(0, ends[i] - Math.max(starts[i], reach));
      this.reach[i] = reach = Math.max(reach, ends[i]);
    }
  }

  // The stretch that holds the time or is within `slack` of it, or null.
  at(time, slack) {
    const index = countUpTo(this.reach, time);
    const hit = [index, index - 1].find(
      (i) => this.starts[i] - slack <= time && time <= this.ends[i] + slack,
    );
    return hit === undefined
      ? null
      : { start: this.starts[hit], end: this.ends[hit], label: this.labelOf(hit) };
  }

  paint(pen, view, colours) {
    const { starts, reach, covered } = this;
    const pixel = (view.to - view.from) / view.width;
    for (let i = countUpTo(reach, view.from - pixel); starts[i] <= view.to; ) {
      const left = Math.max(0, view.xOf(Math.max(starts[i], reach[i - 1] ?? 0)));
      const right = Math.min(view.width, view.xOf(reach[i]));
      const wide = right - left >= 1;
      const next = wide ? i + 1 : countUpTo(reach, view.timeAt(Math.floor(right) + 1));

      // Many in one pixel are as strong as the share of it that they cover.
      const share = next > i + 1 ? (covered[next] - covered[i]) / pixel : 1;
      pen.globalAlpha = Math.min(1, 0.45 + 0.55 * share);
      pen.fillStyle = colours[this.colour];
      const seam = right - left > 8 ? 1 : 0; // parts neighbours that touch
      pen.fillRect(
        wide ? left : Math.floor(right),
        this.top,
        wide ? right - left - seam : 1,
        this.height,
      );
      pen.globalAlpha = 1;
      if (this.height === FULL[1] && next <= i + 1) {
        const isPoint = this.ends[i] === starts[i];
        const end = isPoint ? Math.min(view.width, view.xOf(starts[i + 1] ?? Infinity)) : right;
        paintLabel(pen, () => this.labelOf(i), left, end, colours);
      }
      i = Math.max(next, i + 1);
    }
  }
}

function paintLabel(pen, label, left, right, colours) {
  if (right - left >= NARROWEST_LABELLED_BAR) {
    pen.save();
    pen.beginPath();
    pen.rect(left, 0, right - left - 3, LANE_PIXELS);
    pen.clip();
    pen.fillStyle = colours.ink;
    pen.fillText(label(), left + 4, LANE_PIXELS / 2 + 4);
    pen.restore();
  }
}

// A value holds until the next.
class Curve {
  constructor({ starts, extra }) {
    Object.assign(this, { starts, values: extra });
    this.least = extra.reduce((a, b) => Math.min(a, b));
    this.range = extra.reduce((a, b) => Math.max(a, b)) - this.least || 1;
  }

  at(time) {
    const index = countUpTo(this.starts, time) - 1;
    const start = this.starts[index];
    return index < 0 ? null : { start, end: start, label: `value ${this.values[index]}` };
  }

  paint(pen, view, colours) {
    const yOf = (value) => FULL[0] + (FULL[1] - 1) * (1 - (value - this.least) / this.range);
    pen.fillStyle = colours.accent;
    let next = countUpTo(this.starts, view.from);
    for (let x = 0; x < view.width; x++) {
      let low = this.values[Math.max(next - 1, 0)];
      let high = low;
      for (const end = view.timeAt(x + 1); this.starts[next] <= end; next++) {
        low = Math.min(low, this.values[next]);
        high = Math.max(high, this.values[next]);
      }
      if (next > 0) {
        pen.fillRect(x, yOf(high), 1, yOf(low) - yOf(high) + 1);
      }
    }
  }
}

// The records of a series that pass the test, and where each stood.
function subset({ starts, ends }, test) {
  const indexes = Uint32Array.from(starts.keys()).filter(test);
  const pick = (numbers) => Float64Array.from(indexes, (i) => numbers[i]);
  return { starts: pick(starts), ends: pick(ends), indexes };
}

// A task's pass shows wherever it is neither running nor blocked, which is when it is ready.
function taskLayers(track) {
  const awaited = (i) => track.awaited[track.waits.extra[i]];
  const waitLayer = (forMutex, colour, shape) => {
    const waits = subset(track.waits, (i) => (awaited(i).reason === "mutex") === forMutex);
    return new Layer(waits, colour, shape, (i) => `waiting for ${awaited(waits.indexes[i]).name}`);
  };
  return [
    waitLayer(false, "rule", THIN),
    new Layer(track.passes, "ready", THIN, () => "in a pass, off the core"),
    waitLayer(true, "blocked", FULL),
  ];
}

function trackLayers(track) {
  if (track.kind === "label") {
    const curve = track.values.starts.length > 0 && new Curve(track.values);
    return [new Layer(track.marks, "accent", FULL, () => track.name), curve].filter(Boolean);
  }
  if (track.on_core === null) {
    const { starts, ends } = track.cut;
    const cut = subset(track.cut, (i) => starts[i] < ends[i] && !(starts[i] < ends[i - 1]));
    return [
      new Layer(cut, "neutral", FULL, () => `${track.name}, whose end was not recorded`),
      new Layer(track.passes, "region", FULL, () => track.name),
    ];
  }
  const colour = track.kind === "handler" ? "hot" : "match";
  const runs = track.runs ? [new Layer(track.runs, colour, FULL, () => track.name)] : [];
  const sleeps = track.sleeps ? [new Layer(track.sleeps, "neutral", FULL, () => "asleep")] : [];
  return [...taskLayers(track), ...sleeps, ...runs];
}

// Neighbouring samples in one function make one bar.
function sampleLayers({ samples, places, tree }) {
  const nameOf = (i) => tree.frames[tree.nodes[places[samples.extra[i]].node].frame].name;
  const { indexes } = subset(samples, (i) => i === 0 || nameOf(i) !== nameOf(i - 1));
  const times = samples.starts;

  // In an exact profile the samples cover all the time, each the time before it.
  const startOf = (i) => (isExact ? 2 * times[i] - samples.ends[i] : times[i]);
  const starts = Float64Array.from(indexes, startOf);
  const ends = Float64Array.from(indexes, (_, n) => times[(indexes[n + 1] ?? times.length) - 1]);
  const stretches = new Layer({ starts, ends }, "cool", FULL, (n) => nameOf(indexes[n]));
  return isExact
    ? [stretches]
    : [stretches, new Layer({ starts: times, ends: times }, "faint", UNDER, nameOf)];
}

// Each is { name, kind, layers }. Later layers are painted over earlier ones.
export function lanesOf(recording) {
  const order = ["handler", "task", "main", "unknown", "region", "function", "label"];
  const tracks = [...recording.tracks].sort(
    (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind),
  );
  const masks = new Layer(recording.masks, "blocked", FULL, () => "masked");
  return [
    ...tracks.map((track) => ({ name: track.name, kind: track.kind, layers: trackLayers(track) })),
    masks.starts.length > 0 && { name: "Masked", layers: [masks] },
    recording.samples.starts.length > 0 && { name: "Function", layers: sampleLayers(recording) },
  ].filter(Boolean);
}

// What lies across every lane: gaps and triggers.
export function overlaysOf({ gaps, triggers }, height) {
  const stretches = {
    starts: gaps.map((gap) => gap.start),
    ends: gaps.map((gap) => gap.start + gap.seconds),
  };
  const times = triggers.map((trigger) => trigger.time);
  const lost = (i) => (gaps[i].paused ? "paused" : `${gaps[i].lost_events || "some"} events lost`);
  return [
    new Layer(stretches, "gap", [0, height], lost),
    new Layer({ starts: times, ends: times }, "bad", [0, height], () => "trigger"),
  ];
}
