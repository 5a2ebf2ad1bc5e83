// What the pages that talk to the server from a script have in common.

/** A failure whose message is fit to show. */
export class Refusal extends Error {}

const REASONS = {
  403: "You may not do this, or your sign-in has changed. Reload the page.",
  404: "It is no longer there. Someone may have just changed it.",
};

/** Gives a response that succeeded, or throws a `Refusal`. */
export async function request(url, options = {}) {
  let response;
  try {
    response = await fetch(url, options);
  } catch (error) {
    throw isAborted(error) ? error : new Refusal("The service cannot be reached. Try again.");
  }
  if (response.redirected) throw new Refusal("You have been signed out. Reload the page.");
  if (response.ok) return response;
  const detail = isJson(response) ? (await response.json()).detail : REASONS[response.status];
  throw new Refusal(detail ?? `The service failed (${response.status}). Try again.`);
}

export const isJson = (response) => response.headers.get("Content-Type")?.includes("json");
export const isAborted = (error) => error.name === "AbortError";

/** Gives a function whose every call aborts the signal that it gave before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** Calls `act` once the typing pauses. */
export function afterTyping(act, milliseconds = 250) {
  let timer;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds, ...given);
  };
}

/** Strings among the children become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Only for HTML that our own templates made, and so escaped. */
export function fragment(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}
