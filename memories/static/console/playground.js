// The playground's page: as whom it acts, its two tabs, and the search.

import { startChat } from "./playground-chat.js";
import {
  Refusal,
  afterTyping,
  element,
  fragment,
  isAborted,
  latestOnly,
  request,
} from "./requests.js";

const part = (name) => document.getElementById(`playground-${name}`);
const acting = part("acting");

/** Posts a form's fields together with the agent, the end user and the CSRF token. */
function post(route, form, { signal, ...extra }) {
  const body = new URLSearchParams([
    ...new FormData(acting),
    ...new FormData(form),
    ...Object.entries(extra),
  ]);
  return request(`${acting.dataset.url}${route}/`, { method: "POST", body, signal });
}

function showTab() {
  const chosen = location.hash === "#chat" ? "chat" : "search";
  for (const link of part("tabs").children)
    link.ariaCurrent = link.hash === `#${chosen}` ? "page" : null;
  for (const tab of document.querySelectorAll("[data-tab]"))
    tab.hidden = tab.dataset.tab !== chosen;
}

function startSearch() {
  const [form, results, fault] = ["search", "results", "search-fault"].map(part);
  const forSearch = latestOnly();
  const invitation = [...results.children];

  async function search() {
    fault.hidden = true;
    results.ariaBusy = true;
    try {
      const response = await post("search", form, { signal: forSearch() });
      results.replaceChildren(fragment(await response.text()));
      part("status").textContent = results.querySelector("[data-outcome]").textContent;
    } catch (error) {
      if (isAborted(error)) return;
      if (!(error instanceof Refusal)) throw error;
      results.replaceChildren();
      Object.assign(fault, { textContent: error.message, hidden: false });
    }
    results.ariaBusy = false;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  form.addEventListener(
    "invalid",
    ({ target }) => target.closest("details")?.setAttribute("open", ""),
    true,
  );
  // Results must never stand under the name of an agent or an end user that they are not for.
  acting.addEventListener("change", () => {
    if (form.matches(":valid") && form.checkVisibility()) return search();
    forSearch();
    results.ariaBusy = false;
    results.replaceChildren(...invitation);
  });
}

function offerUsers() {
  const input = acting.elements.user_id;
  const forUsers = latestOnly();

  async function offer(find) {
    try {
      const url = `${acting.dataset.url}users/?${new URLSearchParams({ find })}`;
      const { users } = await (await request(url, { signal: forUsers() })).json();
      part("users").replaceChildren(...users.map((value) => element("option", { value })));
    } catch (error) {
      // These are only suggestions. A search would report the same failure.
      if (!isAborted(error) && !(error instanceof Refusal)) throw error;
    }
  }

  input.addEventListener("focus", () => offer(""), { once: true });
  input.addEventListener(
    "input",
    afterTyping(() => offer(input.value)),
  );
}

if (acting) {
  acting.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", showTab);
  showTab();
  offerUsers();
  startSearch();
  startChat({ part, post });
}
