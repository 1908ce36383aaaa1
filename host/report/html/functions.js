// The table of functions, and the details of the chosen one.

import { showListing } from "./listing.js";
import { nameLink } from "./overview.js";
import { functions, largestShare, onChoice, profile, shareOf, summary } from "./profile.js";
import { figureColumn, Table } from "./table.js";
import { baseName, byId, formatCount, formatShare, formatTime, shareBar } from "./view.js";

const hasTime = summary.firmware_seconds > 0;
const hasCalls = summary.calls > 0;
const hasGraph = profile.edges.length > 0;
const totalHint = summary.measured ? "measured from stacks" : "estimated from call counts";

const allCalls = (each) => each.calls + each.self_calls;
const formatCalls = (calls) => (summary.lost_calls > 0 ? "≥ " : "") + formatCount(calls);

function nameColumn(title, target) {
  return {
    title,
    text: true,
    value: (item) => target(item).name,
    cell: (item) => nameLink(target(item)),
  };
}

function functionTable() {
  const ownBar = (share) => shareBar(share, largestShare);
  const columns = [
    nameColumn("Function", (each) => each),
    hasTime && figureColumn("Self", (each) => each.share, ownBar, "Time in the function itself"),
    hasTime && figureColumn("Time", (each) => each.self, formatTime, "Time in the function itself"),
    hasTime &&
      hasGraph &&
      figureColumn(
        "Total",
        (each) => shareOf(each.total),
        formatShare,
        `With callees, ${totalHint}`,
      ),
    hasCalls && figureColumn("Calls", allCalls, formatCalls),
    !hasGraph && figureColumn("Samples", (each) => each.samples, formatCount),
  ];
  const table = new Table(byId("functions"), columns, hasTime ? "Self" : "Calls");
  const filter = () => {
    const query = byId("filter").value.trim().toLowerCase();
    const kept = functions.filter((each) =>
      `${each.name}\n${baseName(each.file ?? "")}`.toLowerCase().includes(query),
    );
    const share = formatShare(kept.reduce((total, each) => total + each.share, 0));
    table.show(kept);
    byId("function-count").textContent = query
      ? `${formatCount(kept.length)} of ${formatCount(functions.length)}${hasTime ? `, ${share}` : ""}`
      : formatCount(functions.length);
  };
  byId("filter").oninput = filter;
  filter();
  return table;
}

function edgeTable(id, title, end) {
  const share = (edge) => shareOf(edge.self + edge.children);
  const columns = [
    nameColumn(title, (edge) => functions[edge[end]]),
    hasTime && figureColumn("Share", share, formatShare, `Time in these calls, ${totalHint}`),
    hasCalls && figureColumn("Calls", (edge) => edge.calls, formatCalls),
  ];
  return new Table(byId(id), columns, hasTime ? "Share" : "Calls");
}

function factsOf(each) {
  const interval = `95% interval ${formatShare(each.share_low)} to ${formatShare(each.share_high)}`;
  const own = each.self_calls > 0 ? `, ${formatCount(each.self_calls)} by itself` : "";
  const calls = allCalls(each);
  return [
    each.self > 0 &&
      `Self ${formatShare(each.share)} (${formatCount(each.samples)} samples, ${interval})`,
    hasGraph && each.total > 0 && `total ${formatShare(shareOf(each.total))}`,
    calls > 0 && `${formatCalls(calls)} ${calls === 1 ? "call" : "calls"}${own}`,
    each.cycle !== null && "in a cycle",
  ];
}

export function showFunctions() {
  const table = functionTable();
  const callers = edgeTable("callers", "Called by", "caller");
  const callees = edgeTable("callees", "Calls to", "callee");
  let listing = null;
  byId("neighbours").hidden = !hasGraph;
  byId("details").hidden = functions.length === 0;

  onChoice((chosen) => {
    table.mark(chosen);
    byId("chosen").textContent = byId("chosen").title = chosen.name;
    byId("place").textContent = chosen.file
      ? `${baseName(chosen.file)}:${chosen.line}`
      : chosen.address;
    byId("chosen-facts").textContent = factsOf(chosen).filter(Boolean).join(" · ");

    // Following a link replaces it, and the keyboard must not lose its place.
    const inNeighbours = document.activeElement.closest("#callers, #callees");
    callers.show(chosen.callers);
    callees.show(chosen.callees);
    inNeighbours?.querySelector("a")?.focus();

    showListing(chosen, listing);
    for (const kind of ["source", "disassembly"]) {
      byId(`show-${kind}`).onclick = () => {
        listing = kind;
        showListing(chosen, kind);
      };
    }
  });
}
