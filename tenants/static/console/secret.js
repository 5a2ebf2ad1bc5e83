"use strict";

const secret = document.getElementById("secret");
const copy = document.querySelector("#secret-buttons button");

// Reloading would otherwise send the form again, and make a second key.
history.replaceState(null, "", secret.dataset.nextUrl);
// The browser may keep this page in memory for its Back button.
addEventListener("pagehide", () => (secret.textContent = "No longer shown."));

// Unfold hides the page until it has its theme, so `autofocus` would find nothing to focus.
addEventListener("load", () => copy.focus());

copy.addEventListener("click", async () => {
  getSelection().selectAllChildren(secret);
  try {
    await navigator.clipboard.writeText(secret.textContent);
    copy.textContent = "Copied";
  } catch {
    // Only secure origins have a clipboard.
    copy.textContent = "Selected: copy it by keyboard";
  }
});
