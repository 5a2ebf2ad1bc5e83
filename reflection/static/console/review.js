// The review queue's keys. Each presses, or goes to, the control that names it in aria-keyshortcuts.
(() => {
  "use strict";

  const main = document.querySelector("main");
  const all = (selector) => [...main.querySelectorAll(selector)];
  const TYPED_IN = "textarea, select, input:not([type=checkbox]), [contenteditable]";

  // A second key, pressed while the next page loads, would decide this conflict twice.
  let isSending = false;
  addEventListener("pageshow", () => (isSending = false));
  main.addEventListener("submit", (event) => {
    if (event.target.method !== "post") return;
    if (isSending) return event.preventDefault();
    isSending = true;
    if (event.target.matches(".review-editor")) event.target.elements.note.value = document.getElementById("why").value;
  });

  const openers = all(".review-choice[aria-controls]");
  const editorOf = (opener) => document.getElementById(opener.getAttribute("aria-controls"));
  const openEditor = () => main.querySelector(".review-editor:not([hidden])");

  function show(editor) {
    for (const opener of openers) {
      editorOf(opener).hidden = editorOf(opener) !== editor;
      opener.setAttribute("aria-expanded", editorOf(opener) === editor);
    }
    const field = editor?.querySelector("textarea, [type=datetime-local]");
    field?.focus();
    if (field?.matches("textarea")) field.setSelectionRange(field.value.length, field.value.length);
  }

  function closeEditor() {
    const opener = openers.find((each) => !editorOf(each).hidden);
    show(null);
    opener?.focus();
  }

  for (const opener of openers) {
    opener.addEventListener("click", () => show(editorOf(opener).hidden ? editorOf(opener) : null));
    editorOf(opener).addEventListener("reset", closeEditor);
  }
  show(openEditor());

  const boxes = all(".review-rows [type=checkbox]");
  const selectAll = document.getElementById("select-all");

  function countSelected() {
    const count = boxes.filter((box) => box.checked).length;
    selectAll.checked = count === boxes.length;
    selectAll.indeterminate = count > 0 && count < boxes.length;
    document.getElementById("selected").textContent = count ? `${count} selected` : "Select all";
  }

  if (selectAll) {
    selectAll.form.addEventListener("change", ({ target }) => {
      if (target === selectAll) for (const box of boxes) box.checked = selectAll.checked;
      countSelected();
    });
    addEventListener("pageshow", countSelected);
  }

  function moveInList(key) {
    const rows = all(".review-rows > li");
    const at = rows.indexOf(document.activeElement.closest(".review-rows > li"));
    if (key === "X") rows[at]?.querySelector("input")?.click();
    if (key === "J" || key === "K") rows[key === "J" ? at + 1 : at - 1]?.querySelector("a").focus();
  }

  addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.isComposing || !event.key) return;
    if (event.key === "Escape") return openEditor() ? closeEditor() : target.closest("main") && target.blur();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea:not(#why)")) {
      return target.form.querySelector("button").click();
    }
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches(TYPED_IN) || isSending) return;
    // A stray key must not throw away a text that is being written.
    if (openEditor() || !/^[a-z\d]$/i.test(event.key)) return;
    const key = event.key.toUpperCase();
    const control = main.querySelector(`[aria-keyshortcuts="${key}"]`);
    if (!control) return moveInList(key);
    event.preventDefault();
    // A key that is held down would run through the queue.
    if (event.repeat) return;
    if (control.matches("textarea")) control.focus();
    else control.click();
  });
})();
