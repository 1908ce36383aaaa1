// The run as a whole: its summary, its tasks and its timings.

import { functions, linkTo, profile, shareOf, summary } from "./profile.js";
import { figureColumn, Table } from "./table.js";
import { baseName, byId, element, formatCount, formatShare, formatTime, shareBar } from "./view.js";

export function nameLink(target) {
  const className = target.kind === "function" ? "name" : "name pseudo";
  return element("a", { href: linkTo(target), title: target.name, className }, target.name);
}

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
      element("dd", { className: "hint", title: detail }, detail),
    ),
  );
}

function showFigures() {
  // Of other sources we cannot say that nothing was lost or masked.
  const fromRuntime = summary.sample_table_bytes > 0 || summary.arc_slots > 0;
  const emulated = summary.features.includes("emulated");
  if (summary.events > 0) {
    addFigure("Duration", formatTime(summary.seconds), emulated ? "emulated" : "");
    addFigure("Samples", formatCount(summary.samples), `at ${formatCount(summary.rate_hz)} Hz`);
    const maskedIn = profile.masked_ends[0]?.name;
    const apart = [
      ["Idle", summary.idle_seconds, shareOf(summary.idle_seconds), ""],
      [
        "Masked",
        summary.masked_seconds,
        shareOf(summary.masked_seconds),
        maskedIn && `, ending in ${maskedIn}`,
      ],
      [
        "Profiler",
        summary.overhead_seconds,
        summary.overhead_seconds / summary.seconds,
        ", left out below",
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
  if (summary.lost_calls > 0) {
    addFigure(
      "Calls",
      `≥ ${formatCount(summary.calls)}`,
      `${formatCount(summary.lost_calls)} lost`,
    );
  } else if (summary.calls > 0) {
    addFigure("Calls", formatCount(summary.calls), fromRuntime ? "none lost" : "");
  }
  if (summary.measured) {
    addFigure("Stacks", formatShare(1 - shareOf(summary.cut_seconds)), "whole");
  }
  byId("run").textContent = emulated ? "Under QEMU, time counts instructions, not cycles." : "";
}

function showNotes() {
  const notes = profile.diagnoses.map((diagnosis) => diagnosis.text);
  if (summary.filtered) {
    const names = profile.contexts.filter((each) => each.selected).map((each) => each.name);
    notes.push(`Only the samples of ${names.join(", ")}. Counts and timings are of the whole run.`);
  }
  byId("notes").append(...notes.map((note) => element("li", {}, note)));
}

function showContexts() {
  const anyIdle = profile.contexts.some((each) => each.idle_seconds > 0);
  const columns = [
    { title: "Name", text: true, value: (each) => each.name, cell: (each) => plainName(each.name) },
    { title: "Kind", value: (each) => each.kind.charCodeAt(0), cell: (each) => each.kind },
    figureColumn("Share", (each) => each.share, shareBar),
    figureColumn("Time", (each) => each.seconds, formatTime),
    anyIdle && figureColumn("Idle in it", (each) => each.idle_seconds, formatTime),
    figureColumn("Timer events", (each) => each.events, formatCount),
  ];
  byId("contexts-card").hidden = profile.contexts.length < 2;
  new Table(byId("contexts"), columns, "Share").show(profile.contexts);
}

function showTimings() {
  const timed = profile.timings.reduce((total, each) => total + each.own, 0);
  const name = (each) =>
    each.function === null ? plainName(each.name) : nameLink(functions[each.function]);
  const columns = [
    { title: "Name", text: true, value: (each) => each.name, cell: name },
    figureColumn("Share", (each) => each.own / timed, shareBar, "Of all the time that was timed"),
    figureColumn("Own", (each) => each.own, formatTime),
    figureColumn("With children", (each) => each.total, formatTime),
    figureColumn("Hits", (each) => each.hits, formatCount),
    figureColumn("Shortest call", (each) => each.minimum, formatTime),
    figureColumn("Mean call", (each) => each.mean, formatTime),
    figureColumn("Longest call", (each) => each.maximum, formatTime),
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
