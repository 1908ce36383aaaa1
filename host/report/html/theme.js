// Light or dark: the system's choice, or the other one if the reader asked for that.

import { byId } from "./view.js";

const THEME_KEY = "bareprof-other-theme";

// A page that a CI server shows in a sandbox may not use storage.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function keepTheme() {
  const { classList } = document.documentElement;
  const announce = () => dispatchEvent(new Event("themechange"));
  classList.toggle("other-theme", withStorage((storage) => storage.getItem(THEME_KEY)) === "true");
  matchMedia("(prefers-color-scheme: dark)").onchange = announce;
  byId("theme").onclick = () => {
    const other = classList.toggle("other-theme");
    withStorage((storage) => storage.setItem(THEME_KEY, other));
    announce();
  };
}
