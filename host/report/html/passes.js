// The elapsed times of each region, task and handler, and the histogram and worst pass of one.

import { bindLink, onSettings, setting } from "./address.js";
import { chosenHistory } from "./history.js";
import { figureColumn, nameColumn, Table } from "./table.js";
import { selectSpan } from "./timeline.js";
import { byId, element, fill, formatCount, formatMoment, formatTime } from "./view.js";

const BINS = 40;

// A region and a task may share a name.
const keyOf = (track) => `${track.kind}:${track.name}`;

function passTable(tracks) {
  const link = (track) => {
    const anchor = element("a", { className: "name", title: track.name }, track.name);
    return bindLink(anchor, { track: keyOf(track) });
  };
  const column = (title, value, hint, format = formatTime) =>
    tracks.some(value) && figureColumn(title, (track) => value(track) ?? 0, format, hint);
  const columns = [
    nameColumn("Name", (track) => track.name, link),
    { title: "Kind", value: (track) => -tracks.indexOf(track), cell: (track) => track.kind },
    column("Count", (track) => track.elapsed?.count, "", formatCount),
    column("Minimum", (track) => track.elapsed?.minimum),
    column("Mean", (track) => track.elapsed?.mean),
    column("99%", (track) => track.elapsed?.p99),
    column("Maximum", (track) => track.elapsed?.maximum),
    column("Period", (track) => track.period),
    column("Jitter", (track) => track.jitter, "The furthest from the period"),
    column(
      "Start delay",
      (track) => track.ready_to_running?.maximum,
      "Longest from ready to running",
    ),
  ];
  const table = new Table(byId("passes"), columns, "Kind");
  table.show(tracks);
  return table;
}

// Each bin is { count, longest }, where that is the span of its longest pass.
function binsOf({ passes: { starts, ends }, elapsed: { minimum, maximum } }) {
  const bins = Array.from({ length: maximum > minimum ? BINS : 1 }, () => ({ count: 0 }));
  for (let i = 0; i < starts.length; i++) {
    const length = ends[i] - starts[i];
    const place = Math.floor(((length - minimum) / (maximum - minimum || 1)) * bins.length);
    const bin = bins[Math.max(0, Math.min(place, bins.length - 1))];
    if (bin.count++ === 0 || length > bin.longest[1] - bin.longest[0]) {
      bin.longest = [starts[i], ends[i]];
    }
  }
  return bins;
}

// Heights are logarithmic, or the one late pass in a million could not be seen.
function showHistogram(track, jumpTo) {
  const { minimum = 0, maximum = 0 } = track.elapsed ?? {};
  const bins = track.elapsed ? binsOf(track) : [];
  const tallest = Math.max(...bins.map((bin) => bin.count));
  const edge = (index) => formatTime(minimum + ((maximum - minimum) * index) / bins.length);
  const bars = bins.map(({ count, longest }, index) => {
    const title = `${formatCount(count)} from ${edge(index)} to ${edge(index + 1)}`;
    const onclick = () => jumpTo(longest);
    const bar = element("button", { type: "button", title, disabled: count === 0, onclick });
    bar.style.setProperty("--part", `${(100 * Math.log(1 + count)) / Math.log(1 + tallest)}%`);
    return bar;
  });
  fill(byId("histogram"), bars);
  byId("shortest").textContent = track.elapsed ? formatTime(minimum) : "";
  byId("longest").textContent = track.elapsed ? formatTime(maximum) : "";
}

function wholeRunText({ whole_run, budget }) {
  const over = budget
    ? `, and ${formatCount(whole_run?.over_budget)} over ${formatTime(budget)}`
    : "";
  return whole_run
    ? `In the whole run the target counted ${formatCount(whole_run.count)}, the longest of ` +
        `${formatTime(whole_run.maximum)}${over}.`
    : "";
}

function showTrack(track, jumpTo) {
  const { worst } = track;
  byId("track-name").textContent = byId("track-name").title = track.name;
  byId("worst-text").textContent = worst?.text.replaceAll(/(\d) us\b/g, "$1 µs") ?? "";
  byId("track-facts").textContent = wholeRunText(track);
  byId("worst").disabled = !worst;
  byId("worst").onclick = () => jumpTo([worst.start, worst.start + worst.seconds]);
  showHistogram(track, jumpTo);
}

function showMasks({ masked }, jumpTo) {
  const where = ({ where, start, seconds }) => {
    const onclick = () => jumpTo([start, start + seconds]);
    return element(
      "button",
      { type: "button", className: "name link", title: where, onclick },
      where,
    );
  };
  const longest = (site) => (site.at_least ? "≥ " : "") + formatTime(site.seconds);
  const columns = [
    nameColumn("Interrupts masked in", (site) => site.where, where),
    { title: "Longest", value: (site) => site.seconds, cell: longest },
    figureColumn("At", (site) => site.start, formatMoment),
    figureColumn("Count", (site) => site.count, formatCount),
  ];
  byId("masks").hidden = masked.length === 0;
  new Table(byId("masks"), columns, "Longest").show(masked);
}

export function showPasses(bringIntoView) {
  const jumpTo = (span) => {
    selectSpan(...span, { task: "" });
    bringIntoView(span);
  };
  let tracks;
  let table;
  onSettings(["timeline"], () => {
    tracks = chosenHistory().tracks.filter((track) => track.worst || track.whole_run?.count);
    table = passTable(tracks);
    byId("pass-columns").hidden = tracks.length === 0;
    showMasks(chosenHistory(), jumpTo);
  });
  onSettings(["timeline", "track"], () => {
    const track = tracks.find((each) => keyOf(each) === setting("track")) ?? tracks[0];
    if (track) {
      table.mark(track);
      showTrack(track, jumpTo);
    }
  });
}
