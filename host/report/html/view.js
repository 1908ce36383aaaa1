// Elements and figures. Names reach the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

// Unlike replaceChildren(...list), this takes a list of any length.
export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) {
    fragment.append(child);
  }
  parent.replaceChildren(fragment);
}

const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
export const formatCount = (count) => wholeNumbers.format(count);

export const formatCounted = (count, noun) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export function formatShare(share) {
  return share > 0 && share < 0.00005 ? "<0.01%" : `${(100 * share).toFixed(2)}%`;
}

export function formatTime(seconds) {
  const units = ["s", "ms", "µs", "ns"];
  let value = seconds;
  while (value > 0 && value < 0.9995 && units.length > 1) {
    value *= 1000;
    units.shift();
  }
  return `${value === 0 || value >= 99.95 ? value.toFixed(0) : value.toPrecision(3)} ${units[0]}`;
}

export const formatMoment = (seconds) => `${seconds.toFixed(6)} s`;

export const baseName = (path) => path.split(/[/\\](?!x[0-9a-f]{2})/).pop();

// The root keeps small amounts visible beside the largest.
export function setHeat(target, part, largest) {
  target.style.setProperty("--heat", part > 0 ? Math.sqrt(part / largest).toFixed(3) : 0);
}

export function shareBar(share, largest = 1) {
  const bar = element("span", { className: "share" }, formatShare(share));
  bar.style.setProperty("--part", `${Math.min(100, (100 * share) / (largest || 1)).toFixed(1)}%`);
  return bar;
}

// Scrolls the box alone; scrollIntoView would move the page too.
export function reveal(box, target) {
  const outer = box.getBoundingClientRect();
  const heading = box.querySelector("thead")?.offsetHeight ?? 0;
  const inner = target.getBoundingClientRect();
  if (inner.top < outer.top + Math.max(heading, 2 * inner.height) || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
