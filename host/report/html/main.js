// Starts the page.

import { followAddress } from "./address.js";
import { showFlame } from "./flame.js";
import { showFunctions } from "./functions.js";
import { showOverview } from "./overview.js";
import { showPasses } from "./passes.js";
import { profile } from "./profile.js";
import { showScope } from "./scope.js";
import { keepTheme } from "./theme.js";
import { showTimeline } from "./timeline.js";
import { byId } from "./view.js";

keepTheme();
showScope();
showOverview();
byId("timeline-card").hidden = profile.timelines.length === 0;
if (profile.timelines.length > 0) {
  showPasses(showTimeline());
}
showFlame();
showFunctions();
followAddress();

addEventListener("keydown", (event) => {
  if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    byId(byId("flame-card").hidden ? "filter" : "search").focus();
  }
});
