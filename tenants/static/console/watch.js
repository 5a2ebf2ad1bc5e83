// Loads the page again when the work that it shows has moved on. See `WatchedSection`.
(() => {
  "use strict";

  const { url, stage } = document.getElementById("watched").dataset;
  const LONGEST_WAIT = 10_000;

  async function look(wait) {
    try {
      const answer = await fetch(url, { redirect: "manual" });
      // If the row has gone, or the login has ended, the page will say so.
      if (answer.status < 500 && (!answer.ok || (await answer.json()).stage !== stage)) {
        return location.reload();
      }
    } catch {
      // The network may come back.
    }
    setTimeout(look, wait, Math.min(wait * 1.25, LONGEST_WAIT));
  }

  setTimeout(look, 500, 500);
})();
