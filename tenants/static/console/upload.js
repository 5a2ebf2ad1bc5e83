// Sends a form that holds a file, and shows how much has gone. The form works without this too.
document.addEventListener("submit", (event) => {
  "use strict";

  const form = event.target;
  if (form.id !== "console-form") return;
  event.preventDefault();
  const notice = form.querySelector("#sending");
  const [words, meter] = notice.children;
  const button = form.querySelector("[type=submit]");
  const request = new XMLHttpRequest();

  function show(text, tone) {
    words.textContent = text;
    notice.dataset.tone = tone;
    notice.hidden = false;
    button.disabled = tone === "info";
  }

  request.upload.onprogress = ({ loaded, total }) => {
    meter.value = loaded / total;
    show(`Uploading: ${Math.round(meter.value * 100)}%`, "info");
  };
  request.onerror = () => show("The connection broke. Try again.", "danger");
  request.onload = () => {
    const refused = request.response?.getElementById("console-form");
    if (request.status === 204) {
      location.assign(request.getResponseHeader("Location"));
    } else if (refused) {
      form.replaceWith(refused);
      refused.querySelector("[type=file]").focus();
    } else {
      show(`The server answered ${request.status}. Load this page again, and retry.`, "danger");
    }
  };
  request.open("POST", location.pathname);
  request.setRequestHeader("Console-Upload", "true");
  request.responseType = "document";
  request.send(new FormData(form));
  show("Uploading", "info");
});
