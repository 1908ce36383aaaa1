// A function's source or machine code, with the time of each line.

import { profile } from "./profile.js";
import { scope, shareOf } from "./scope.js";
import { baseName, byId, element, fill, formatShare, reveal, setHeat } from "./view.js";

const HOT_SPOTS = 4;

// Listings are lists of { heading, path } and { label, text, seconds, remark }.

function excerpt(file, times) {
  const { path, found, lines } = profile.code.files[file];
  const remark = found ? "" : " was not found. Give gmonreport its folder with -I.";
  const context = found ? profile.code.context_lines : 0;
  const entries = [{ heading: baseName(path) + remark, path }];
  let last = 0;
  for (const used of [...times.keys()].sort((a, b) => a - b)) {
    if (found && last > 0 && used - context > last + 1) {
      entries.push({ label: "⋮", text: "", seconds: 0 });
    }
    for (let line = Math.max(used - context, last + 1); line <= used + context; line++) {
      const seconds = times.get(line) ?? 0;
      if (line in lines || seconds > 0) {
        entries.push({ label: String(line), text: lines[line] ?? "", seconds });
      }
      last = line;
    }
  }
  return entries;
}

function sourceOf(target) {
  const files = new Map();
  for (const instruction of target.pieces.flat()) {
    const [, , , file, line] = instruction;
    const seconds = scope.timeAt(instruction);
    // Of code inlined from other files, only what took time is of interest.
    if (
      file !== null &&
      line > 0 &&
      (seconds > 0 || profile.code.files[file].path === target.file)
    ) {
      const times = files.get(file) ?? new Map();
      files.set(file, times.set(line, (times.get(line) ?? 0) + seconds));
    }
  }
  const isOwn = (file) => profile.code.files[file].path === target.file;
  const order = [...files.keys()].sort((a, b) => isOwn(b) - isOwn(a));
  return order.flatMap((file) => excerpt(file, files.get(file)));
}

function disassemblyOf(target) {
  const { limit, files } = profile.code;
  const entries = limit ? [{ heading: limit }] : [];
  let lastPlace = "";
  for (const instruction of target.pieces.flat()) {
    const [address, text, , file, line, callee] = instruction;
    const seconds = scope.timeAt(instruction);
    const place = file !== null && line > 0 ? `${baseName(files[file].path)}:${line}` : "";
    const remark = [callee && `→ ${callee}`, place !== lastPlace && place].filter(Boolean);
    entries.push({ label: address.slice(2), text, seconds, remark: remark.join("  ") });
    lastPlace = place;
  }
  return entries;
}

function lineElement(entry, hottest) {
  if (entry.heading) {
    return element("div", { className: "file", title: entry.path ?? "" }, entry.heading);
  }
  const share = entry.seconds > 0 ? formatShare(shareOf(entry.seconds)) : "";
  const line = element(
    "div",
    { className: "line" },
    element("span", { className: "cost" }, share),
    element("span", { className: "label" }, entry.label),
    element("code", {}, entry.text),
  );
  if (entry.remark) {
    line.append(element("span", { className: "hint" }, entry.remark));
  }
  if (entry.seconds > 0) {
    line.classList.add("warm");
    setHeat(line, entry.seconds, hottest);
  }
  return line;
}

function whyEmpty(target) {
  if (target.kind !== "function") {
    return (
      {
        idle: "The core was asleep, waiting for an interrupt.",
        masked: "Interrupts were masked, so the timer could not see what ran.",
        idle_or_masked: "The core slept or had interrupts masked; both end in one routine.",
        handlers: "This time was in handlers that the profiler’s timer cannot interrupt.",
        outside: "These samples lie in no function of this ELF: a boot ROM, or code loaded later.",
      }[target.kind] ?? "This stands for a caller that is no function, and has no code."
    );
  }
  return target.pieces.length === 0
    ? "To keep the page small, only the busiest functions are listed."
    : "There are no source lines for this function. Build it with -g.";
}

// `wanted` is "source", "disassembly", or empty for source where there is any.
export function showListing(target, wanted) {
  const source = sourceOf(target);
  const kind = wanted || (source.some((entry) => entry.text) ? "source" : "disassembly");
  const entries = kind === "source" || target.pieces.length === 0 ? source : disassemblyOf(target);
  const hot = entries.filter((entry) => entry.seconds > 0).sort((a, b) => b.seconds - a.seconds);
  const box = byId("listing");
  for (const entry of entries) {
    entry.element = lineElement(entry, hot[0]?.seconds);
  }
  box.className = `scroll ${kind}`;
  const empty = element("p", { className: "hint" }, whyEmpty(target));
  fill(box, entries.length > 0 ? entries.map((entry) => entry.element) : [empty]);
  box.scrollTo(0, 0);

  const jumps = hot.slice(0, HOT_SPOTS).map((entry) => {
    const onclick = () => {
      box.querySelector(".marked")?.classList.remove("marked");
      entry.element.classList.add("marked");
      reveal(box, entry.element);
    };
    return element("button", { type: "button", onclick }, entry.label);
  });
  byId("hot-spots").replaceChildren(jumps.length > 0 ? "Hottest" : "", ...jumps);
  jumps[0]?.click();
  byId("show-source").setAttribute("aria-pressed", kind === "source");
  byId("show-disassembly").setAttribute("aria-pressed", kind !== "source");
}
