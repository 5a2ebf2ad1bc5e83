// A list's filters: "/" goes to the search box, and a choice made by pointer applies at once.
(() => {
  "use strict";

  const form = document.querySelector(".console-filters");
  if (!form) return;

  // Arrow keys change a closed <select> at every step, so the keyboard waits for the button.
  let isPointing = false;
  form.addEventListener("pointerdown", () => (isPointing = true));
  form.addEventListener("keydown", () => (isPointing = false));
  form.addEventListener("change", ({ target }) => {
    if (isPointing && target.matches("select")) form.requestSubmit();
  });

  // Keeps the address short enough to share.
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });

  addEventListener("keydown", (event) => {
    if (event.key !== "/" || !form.elements.q || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    form.elements.q.select();
    form.elements.q.focus();
  });
})();
