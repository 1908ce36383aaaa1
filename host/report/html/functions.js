// The table of functions, and the details of the chosen one.

import { bindInput, bindLink, navigate, onSettings, setting } from "./address.js";
import { showListing } from "./listing.js";
import { isExact, profile, summary } from "./profile.js";
import { SCOPE_KEYS, scope, shareOf } from "./scope.js";
import { figureColumn, nameColumn, Table } from "./table.js";
import {
  baseName,
  byId,
  element,
  formatCount,
  formatCounted,
  formatShare,
  formatTime,
  shareBar,
} from "./view.js";

const totalHint = summary.measured ? "measured from stacks" : "estimated from call counts";

const hasTime = () => scope.seconds > 0;
const hasCalls = () => scope.whole && summary.calls > 0;
const hasGraph = () => (scope.whole ? profile.edges.length > 0 : scope.tree.origin === "measured");
const allCalls = (each) => each.calls + each.self_calls;
const formatCalls = (calls) => (summary.calls_complete ? "" : "≥ ") + formatCount(calls);

export function functionLink({ name, kind }) {
  const className = kind === "function" ? "name" : "name pseudo";
  return bindLink(element("a", { title: name, className }, name), { function: name });
}

function functionTable() {
  const ownBar = (share) => shareBar(share, scope.largestShare);
  const own = "Time in the function itself";
  const total = (each) => shareOf(each.total);
  const counted = (title, key) =>
    scope.whole &&
    scope.functions.some((each) => each[key] > 0) &&
    figureColumn(title, (each) => each[key] ?? 0, formatCount, "In the function itself");
  const columns = [
    nameColumn("Function", (each) => each.name, functionLink),
    hasTime() && figureColumn("Self", (each) => each.share, ownBar, own),
    hasTime() && figureColumn("Time", (each) => each.self, formatTime, own),
    hasTime() &&
      hasGraph() &&
      figureColumn("Total", total, formatShare, `With callees, ${totalHint}`),
    counted("Cycles", "cycles") || counted("Instructions", "instructions"),
    hasCalls() && figureColumn("Calls", allCalls, formatCalls),
    !hasGraph() && !isExact && figureColumn("Samples", (each) => each.samples, formatCount),
  ];
  return new Table(byId("functions"), columns, hasTime() ? "Self" : "Calls");
}

function showFiltered(table) {
  const { functions } = scope;
  const query = setting("filter").trim().toLowerCase();
  const kept = functions.filter((each) =>
    `${each.name}\n${baseName(each.file ?? "")}`.toLowerCase().includes(query),
  );
  const share = formatShare(kept.reduce((total, each) => total + each.share, 0));
  table.show(kept);
  byId("function-count").textContent = query
    ? `${formatCount(kept.length)} of ${formatCount(functions.length)}${hasTime() ? `, ${share}` : ""}`
    : formatCount(functions.length);
}

function edgeTable(id, title, end) {
  const target = (edge) => scope.byIndex.get(edge[end]);
  const share = (edge) => shareOf(edge.seconds);
  const columns = [
    nameColumn(
      title,
      (edge) => target(edge).name,
      (edge) => functionLink(target(edge)),
    ),
    hasTime() && figureColumn("Share", share, formatShare, `Time in these calls, ${totalHint}`),
    hasCalls() && figureColumn("Calls", (edge) => edge.calls, formatCalls),
  ];
  return new Table(byId(id), columns, hasTime() ? "Share" : "Calls");
}

function evidenceFor(each) {
  if (isExact) {
    const counts = ["instructions", "cycles"].filter((key) => scope.whole && each[key] > 0);
    return (
      counts.map((key) => `${formatCount(each[key])} ${key}`).join(", ") || formatTime(each.self)
    );
  }
  const interval = `, 95% interval ${formatShare(each.share_low)} to ${formatShare(each.share_high)}`;
  return `${formatCounted(each.samples, "sample")}${scope.whole ? interval : ""}`;
}

function factsOf(each) {
  const own = each.self_calls > 0 ? `, ${formatCount(each.self_calls)} by itself` : "";
  const calls = allCalls(each);
  return [
    each.self > 0 && `Self ${formatShare(each.share)} (${evidenceFor(each)})`,
    hasGraph() && each.total > 0 && `total ${formatShare(shareOf(each.total))}`,
    calls > 0 && `${formatCalls(calls)} ${calls === 1 ? "call" : "calls"}${own}`,
    each.cycle !== null && "in a cycle",
  ];
}

function recursionNote({ callers, callees, total }) {
  const exceeds = (edges) => edges.reduce((sum, edge) => sum + edge.seconds, 0) > total * 1.001;
  return exceeds(callers) || exceeds(callees)
    ? "This function is recursive. One stack can hold several of these calls, so their shares " +
        "add up to more than its total."
    : "";
}

function whyAbsent(name) {
  return profile.functions.some((each) => each.name === name)
    ? `“${name}” did not run in this part of the profile.`
    : `This profile has no function “${name}”.`;
}

function showDetails(chosen, callers, callees) {
  byId("chosen").textContent = byId("chosen").title = chosen.name;
  byId("place").textContent = chosen.file
    ? `${baseName(chosen.file)}:${chosen.line}`
    : chosen.address;
  byId("chosen-facts").textContent = factsOf(chosen).filter(Boolean).join(" · ");
  byId("recursion").textContent = recursionNote(chosen);

  // Following a link replaces it, and the keyboard must not lose its place.
  const inNeighbours = document.activeElement.closest("#callers, #callees");
  callers.show(chosen.callers);
  callees.show(chosen.callees);
  inNeighbours?.querySelector("a")?.focus();
}

export function showFunctions() {
  let table;
  let callers;
  let callees;
  let chosen;
  bindInput(byId("filter"), "filter");
  for (const listing of ["source", "disassembly"]) {
    byId(`show-${listing}`).onclick = () => navigate({ listing }, { replace: true });
  }
  onSettings(SCOPE_KEYS, () => {
    table = functionTable();
    callers = edgeTable("callers", "Called by", "caller");
    callees = edgeTable("callees", "Calls to", "callee");
    byId("neighbours").hidden = !hasGraph();
    byId("details").hidden = scope.functions.length === 0;
  });
  onSettings([...SCOPE_KEYS, "filter"], () => showFiltered(table));
  onSettings([...SCOPE_KEYS, "function"], () => {
    const name = setting("function");
    const named = scope.functions.find((each) => each.name === name);
    chosen =
      named ?? scope.functions.find((each) => each.kind === "function") ?? scope.functions[0];
    byId("no-function").textContent =
      name !== "" && !named ? `${whyAbsent(name)} This is the busiest one.` : "";
    if (chosen) {
      table.mark(chosen);
      showDetails(chosen, callers, callees);
    }
  });
  onSettings([...SCOPE_KEYS, "function", "listing"], () => {
    if (chosen) {
      showListing(chosen, setting("listing"));
    }
  });
  onSettings(["function"], (arrived) => {
    if (arrived && setting("function") !== "") {
      byId("details").scrollIntoView();
    }
  });
}
