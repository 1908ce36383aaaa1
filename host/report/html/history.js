// The timelines. The report lists each kind of record flat, with the ticks since the last record
// first; here they become series of starts and ends in seconds.

import { setting } from "./address.js";
import { isExact, profile } from "./profile.js";

// How many of the sorted numbers are at most the limit.
export function countUpTo(numbers, limit) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    [low, high] = numbers[middle] <= limit ? [middle + 1, high] : [low, middle];
  }
  return low;
}

// Records of `width` numbers. The second is the length where `stretches`, and the last is `extra`.
function series(list, width, hz, stretches) {
  const [starts, ends, extra] = [0, 1, 2].map(() => new Float64Array(list.length / width));
  for (let i = 0, ticks = 0; i < starts.length; i++) {
    ticks += list[i * width];
    starts[i] = ticks / hz;
    ends[i] = (ticks + (stretches ? list[i * width + 1] : 0)) / hz;
    extra[i] = list[(i + 1) * width - 1];
  }
  return { starts, ends, extra };
}

// A run lasts until the next. Returns a series for each key: twice the track's index, plus
// one if the core slept.
function runsByTrack(list, hz) {
  const { starts, extra } = series(list, 2, hz);
  const runs = new Map();
  for (let i = 0; i + 1 < starts.length; i++) {
    if (!runs.has(extra[i])) {
      runs.set(extra[i], { starts: [], ends: [] });
    }
    runs.get(extra[i]).starts.push(starts[i]);
    runs.get(extra[i]).ends.push(starts[i + 1]);
  }
  return runs;
}

function unpack(figures, lanes) {
  const { hz } = figures;
  const runs = runsByTrack(lanes.runs, hz);
  const tracks = figures.tracks.map((track, index) => {
    const { passes, cut, waits, awaited, marks, values } = lanes.tracks[index];
    return {
      ...track,
      awaited,
      runs: runs.get(2 * index),
      sleeps: runs.get(2 * index + 1),
      passes: series(passes, 2, hz, true),
      cut: series(cut, 2, hz, true),
      waits: series(waits, 3, hz, true),
      marks: series(marks, 1, hz),
      values: series(values, 2, hz),
    };
  });
  const places = Array.from({ length: lanes.places.length / 4 }, (_, index) => {
    const [node, target, context, address] = lanes.places.slice(4 * index, 4 * index + 4);
    return { node, function: target, context, address };
  });
  return {
    ...figures,
    tracks,
    places,
    tree: lanes.tree,
    masks: series(lanes.masks, 2, hz, true),
    samples: series(lanes.samples, 3, hz, true),
  };
}

const unpacked = [];

export function chosenHistory() {
  const number = Number(setting("timeline"));
  const index = number in profile.timelines ? number : 0;
  unpacked[index] ??=
    profile.timelines[index] && unpack(profile.timelines[index], profile.lanes[index]);
  return unpacked[index];
}

export const spanSetting = (from, to) => `${Number(from.toFixed(9))}_${Number(to.toFixed(9))}`;

// [from, to] in seconds, or null.
export function chosenSpan() {
  const [from, to] = setting("span").split("_").map(Number);
  return from < to && Number.isFinite(to - from) && chosenHistory() ? [from, to] : null;
}

// The time and the count of samples at each place. A sample stands for the time before it.
export function samplesBetween({ samples, places }, from, to) {
  const { starts, ends, extra } = samples;
  const halfDigit = 0.5e-9; // of the address's times
  const sums = new Map();
  const end = countUpTo(starts, to + halfDigit);
  for (let i = countUpTo(starts, from + halfDigit); i < end; i++) {
    const sum = sums.get(extra[i]) ?? { place: places[extra[i]], seconds: 0, count: 0 };
    sum.seconds += Math.min(ends[i] - starts[i], isExact ? starts[i] - from : Infinity);
    sum.count++;
    sums.set(extra[i], sum);
  }
  return sums.values();
}
