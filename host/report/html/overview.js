// The run as a whole: its summary, its tasks and its timings.

import { onSettings, setting } from "./address.js";
import { functionLink } from "./functions.js";
import { isExact, profile, summary } from "./profile.js";
import { taskLink } from "./scope.js";
import { figureColumn, nameColumn, Table } from "./table.js";
import { baseName, byId, element, formatCount, formatShare, formatTime, shareBar } from "./view.js";

const partOfRun = (seconds) => (seconds > 0 ? seconds / summary.firmware_seconds : 0);

function plainName(name) {
  return element("span", { className: "name", title: name }, name);
}

function addFigure(label, value, detail) {
  byId("summary").append(
    element(
      "div",
      {},
      element("dt", {}, label),
      element("dd", { className: "figure" }, value),
      element("dd", { className: "hint" }, detail),
    ),
  );
}

function showLoad() {
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  for (const [number, { seconds, load }] of summary.cores.entries()) {
    const details = [
      load.low < load.high && `${percent(load.low)} to ${percent(load.high)}`,
      load.with_profiler - load.share >= 0.01 && `${percent(load.with_profiler)} with the profiler`,
    ];
    if (seconds > 0) {
      const label = summary.cores.length > 1 ? `CPU load, core ${number}` : "CPU load";
      addFigure(label, percent(load.share), details.filter(Boolean).join("; "));
    }
  }
}

function showEvidence() {
  if (!isExact) {
    addFigure("Samples", formatCount(summary.samples), `at ${formatCount(summary.rate_hz)} Hz`);
    return;
  }
  addFigure("Instructions", formatCount(summary.instructions), "all counted");
  if (summary.cycles > 0) {
    addFigure("Cycles", formatCount(summary.cycles), `estimated for ${summary.cpu}`);
  }
}

function showFigures() {
  // Of other sources we cannot say that nothing was lost or masked.
  const fromRuntime = summary.sample_table_bytes > 0 || summary.arc_slots > 0;
  const emulated = summary.features.includes("emulated");
  if (summary.events > 0) {
    const duration = Math.max(...summary.cores.map((core) => core.seconds));
    showLoad();
    addFigure("Duration", formatTime(duration), emulated ? "emulated" : "");
    showEvidence();
    const maskedIn = profile.masked_ends[0]?.name;
    const apart = [
      ["Idle", summary.idle_seconds, partOfRun(summary.idle_seconds), ""],
      [
        "Masked",
        summary.masked_seconds,
        partOfRun(summary.masked_seconds),
        maskedIn && `, ending in ${maskedIn}`,
      ],
      [
        "Profiler",
        summary.overhead_seconds,
        summary.overhead_seconds / summary.seconds,
        summary.returned_seconds > 0 ? ", given back to idle" : ", left out below",
      ],
    ];
    for (const [label, seconds, share, remark] of apart) {
      if (fromRuntime || seconds > 0) {
        addFigure(label, formatShare(share), formatTime(seconds) + (remark ?? ""));
      }
    }
  } else {
    addFigure("Samples", "none", "");
  }
  if (!summary.calls_complete) {
    addFigure(
      "Calls",
      `≥ ${formatCount(summary.calls)}`,
      `${summary.lost_calls > 0 ? formatCount(summary.lost_calls) : "some"} lost`,
    );
  } else if (summary.calls > 0) {
    addFigure("Calls", formatCount(summary.calls), fromRuntime ? "none lost" : "");
  }
  if (summary.measured && !isExact) {
    addFigure("Stacks", formatShare(1 - partOfRun(summary.cut_seconds)), "whole");
  }
  byId("run").textContent = emulated
    ? "Under QEMU, times and shares count instructions, not cycles."
    : "";
}

function showNotes() {
  const notes = profile.diagnoses.map((diagnosis) => diagnosis.text);
  if (summary.filtered) {
    const names = profile.contexts.filter((each) => each.selected).map((each) => each.name);
    notes.push(`Only the samples of ${names.join(", ")}. Counts and timings are of the whole run.`);
  }
  const { only, except } = profile.filter;
  if (only.length + except.length > 0) {
    const choice =
      only.length > 0 ? `Only ${only.join(", ")} (-p)` : `Without ${except.join(", ")} (-P)`;
    notes.push(`${choice}: shares are of the samples that this filter leaves.`);
  }
  if (profile.edges.length < profile.edge_count) {
    const counts = [profile.edges.length, profile.edge_count].map(formatCount).join(" longest of ");
    notes.push(`To keep the page small, callers and callees are the ${counts}.`);
  }
  byId("notes").append(...notes.map((note) => element("li", {}, note)));
}

function showContexts() {
  const name = (each) => (each.selected ? taskLink : plainName)(each.name);
  const anyIdle = profile.contexts.some((each) => each.idle_seconds > 0);
  const columns = [
    nameColumn("Name", (each) => each.name, name),
    summary.cores.length > 1 && {
      title: "Core",
      value: (each) => -each.core,
      cell: (each) => each.core,
    },
    { title: "Kind", value: (each) => each.kind.charCodeAt(0), cell: (each) => each.kind },
    figureColumn("Share", (each) => each.share, shareBar),
    figureColumn("Time", (each) => each.seconds, formatTime),
    anyIdle && figureColumn("Idle in it", (each) => each.idle_seconds, formatTime),
    !isExact && figureColumn("Timer events", (each) => each.events, formatCount),
  ];
  byId("contexts-card").hidden = profile.contexts.length < 2;
  const table = new Table(byId("contexts"), columns, "Share");
  table.show(profile.contexts);
  onSettings(["task"], () =>
    table.mark(profile.contexts.find((each) => each.name === setting("task"))),
  );
}

function showTimings() {
  const timed = profile.timings.reduce((total, each) => total + each.own, 0);
  const name = (each) =>
    each.function === null ? plainName(each.name) : functionLink(profile.functions[each.function]);
  const columns = [
    nameColumn("Name", (each) => each.name, name),
    figureColumn("Share", (each) => each.own / timed, shareBar, "Of all the time that was timed"),
    figureColumn("Own", (each) => each.own, formatTime),
    figureColumn("With children", (each) => each.total, formatTime),
    figureColumn("Hits", (each) => each.hits, formatCount),
    figureColumn("Shortest call", (each) => each.minimum, formatTime),
    figureColumn("Mean call", (each) => each.mean, formatTime),
    figureColumn("Longest call", (each) => each.maximum, formatTime),
    summary.cycles > 0 &&
      figureColumn("In cycles", (each) => each.maximum_cycles, formatCount, "Of the longest call"),
  ];
  byId("timings-card").hidden = profile.timings.length === 0;
  new Table(byId("timings"), columns, "Share").show(profile.timings);
}

export function showOverview() {
  byId("firmware").textContent = baseName(summary.firmware);
  byId("firmware").title = summary.firmware;
  showFigures();
  showNotes();
  showContexts();
  showTimings();
}
