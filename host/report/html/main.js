// Starts the page.

import { showFlame } from "./flame.js";
import { showFunctions } from "./functions.js";
import { showOverview } from "./overview.js";
import { byId } from "./view.js";

showOverview();
showFlame();
showFunctions();

byId("theme").onclick = () => document.documentElement.classList.toggle("other-theme");

addEventListener("keydown", (event) => {
  if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    byId(byId("flame-card").hidden ? "filter" : "search").focus();
  }
});
