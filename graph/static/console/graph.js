// The graph's page: what is asked of the server, and what the side panel shows.

import { Canvas } from "./graph-canvas.js";
import * as lists from "./graph-lists.js";
import {
  Refusal,
  afterTyping,
  fragment,
  isAborted,
  isJson,
  latestOnly,
  request,
} from "./requests.js";

const part = (name) => document.getElementById(`graph-${name}`);
const root = document.getElementById("graph");
const [filters, panel, whose] = ["filters", "panel", "whose"].map(part);
const spaces = JSON.parse(part("spaces").textContent);
const [forScene, forPanel, forSubjects, forCandidates] = Array.from({ length: 4 }, latestOnly);
const NOTICE_MILLISECONDS = 5000;

let selected = null;
let overview = null;
let neighbourhood = null;
let pending = 0;

/** Wraps what a person sets off, so that a failure is shown and the page says when it is busy. */
function action(act) {
  return async (...given) => {
    part("fault").hidden = true;
    root.ariaBusy = ++pending > 0;
    try {
      await act(...given);
    } catch (error) {
      if (isAborted(error)) return;
      if (!(error instanceof Refusal)) throw error;
      Object.assign(part("fault"), { textContent: error.message, hidden: false });
    } finally {
      root.ariaBusy = --pending > 0;
    }
  };
}

const canvas = new Canvas(part("canvas"), { onSelect: action(select), onClear: showList });
const html = async (url, signal) => fragment(await (await request(url, { signal })).text());
const clearNotice = afterTyping(() => part("done").replaceChildren(), NOTICE_MILLISECONDS);

async function fetchScene(extra, signal) {
  const query = {
    ...Object.fromEntries(new FormData(filters)),
    subject: root.dataset.subject,
    ...extra,
  };
  return (
    await request(`${root.dataset.url}scene/?${new URLSearchParams(query)}`, { signal })
  ).json();
}

function listWhatIsDrawn() {
  const { entities, relationCount } = canvas;
  const counts = [
    lists.counted(entities.length, "entity", "entities"),
    lists.counted(relationCount, "relation"),
  ];
  const hint = overview.more_entities ? ". Search to find others." : "";
  part("count").textContent = `Showing ${counts.join(" and ")}${hint}`;
  part("entities").replaceChildren(...lists.entityRows(entities, spaces));
  part("legend").replaceChildren(...lists.legendRows(entities));
  lists.offerMore(part("more"), overview);
  const { name, type, relation, when } = Object.fromEntries(new FormData(filters));
  const state = name || type || relation || when !== "now" ? "filtered" : "unfiltered";
  for (const each of part("empty").querySelectorAll("[data-when]"))
    each.hidden = each.dataset.when !== state;
  part("empty").hidden = entities.length > 0;
  part("tools").hidden = entities.length === 0;
}

async function load(options) {
  forPanel();
  overview = await fetchScene({}, forScene());
  canvas.replace(overview, options);
  showList();
}

async function loadMore() {
  overview = await fetchScene(overview.next, forScene());
  canvas.extend(overview);
  listWhatIsDrawn();
  if (!overview.next) part("entities").querySelector("button")?.focus();
}

function remember(entityId) {
  const query = {
    subject: root.dataset.subject || "nobody",
    ...(entityId && { entity: entityId }),
  };
  history.replaceState(null, "", `?${new URLSearchParams(query)}`);
}

function showList() {
  if (!overview) return;
  const [was, hadFocus] = [selected, panel.contains(document.activeElement)];
  forPanel();
  selected = null;
  canvas.choose(null);
  remember(null);
  listWhatIsDrawn();
  panel.replaceChildren();
  [panel.hidden, part("list").hidden] = [true, false];
  const rows = part("entities");
  if (hadFocus)
    (
      rows.querySelector(`[data-id="${was?.id}"]`) ??
      rows.querySelector("button") ??
      filters.elements.name
    ).focus();
}

function showPanel(content, focusOn) {
  panel.replaceChildren(content);
  [panel.hidden, part("list").hidden] = [false, true];
  part("side").scrollTop = 0;
  (panel.querySelector(focusOn) ?? panel.querySelector("[data-cancel]")).focus({
    preventScroll: true,
  });
}

/** Selecting an entity also draws its heaviest relations. */
async function select(kind, id) {
  const signal = forPanel();
  const content = await html(`${root.dataset.url}${kind}/${id}/`, signal);
  const scene = kind === "entity" && (await fetchScene({ entity: id }, signal));
  selected = { kind, id };
  showPanel(content, "h2");
  remember(scene ? id : null);
  if (scene) addRelations(scene);
  else canvas.choose(id);
}

function addRelations(scene) {
  neighbourhood = scene;
  canvas.extend(scene);
  canvas.choose(selected.id);
  part("empty").hidden = true;
  part("legend").replaceChildren(...lists.legendRows(canvas.entities));
  const [list, rows] = [
    panel.querySelector("[data-relations]"),
    lists.relationRows(scene, selected.id),
  ];
  list.append(...rows);
  const total = (list.children.length + scene.more).toLocaleString("en-GB");
  panel.querySelector("[data-relation-count]").textContent =
    total + (scene.more_uncounted ? "+" : "");
  lists.offerMore(panel.querySelector("[data-more]"), scene);
  return rows;
}

async function expandFurther() {
  const scene = await fetchScene({ entity: selected.id, ...neighbourhood.next }, forPanel());
  addRelations(scene)[0]?.querySelector("button").focus();
}

const FIRST_FIELD = "form :is(input:not([type=hidden]), select, textarea)";

async function submit(form) {
  const button = form.querySelector("[type=submit]");
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = true;
  try {
    const response = await request(form.action, { method: "POST", body: new FormData(form) });
    if (!isJson(response)) return showPanel(fragment(await response.text()), FIRST_FIELD);
    const done = await response.json();
    part("done").textContent = done.message;
    clearNotice();
    await load({ steady: true });
    if (done.select) await select(done.select.kind, done.select.id);
  } finally {
    button.ariaDisabled = false;
  }
}

async function findCandidates(input) {
  const found = await html(
    `${input.form.action}?${new URLSearchParams({ find: input.value })}`,
    forCandidates(),
  );
  input.form
    .querySelector("[data-field=into]")
    .replaceWith(found.querySelector("[data-field=into]"));
}

async function findSubjects() {
  const query = new URLSearchParams({ find: whose.querySelector("input").value });
  whose
    .querySelector("ul")
    .replaceChildren(await html(`${root.dataset.url}subjects/?${query}`, forSubjects()));
}

async function showOlder(button) {
  const older = await html(button.dataset.older, forPanel());
  const first = older.querySelector("a");
  button.closest("li").replaceWith(older);
  first?.focus();
}

const CLICKS = {
  select: ({ dataset }) => select(dataset.select, dataset.id),
  form: async ({ dataset }) => showPanel(await html(dataset.form, forPanel()), FIRST_FIELD),
  cancel: () => select(selected.kind, selected.id),
  back: showList,
  more: expandFurther,
  older: showOlder,
  tool: ({ dataset: { tool } }) =>
    tool === "fit" ? canvas.fit() : canvas.zoom(tool === "in" ? 1.3 : 1 / 1.3),
};

root.addEventListener("click", (event) => {
  for (const [name, act] of Object.entries(CLICKS)) {
    const control = event.target.closest(`[data-${name}]`);
    if (!control) continue;
    event.preventDefault();
    return action(act)(control);
  }
});
root.addEventListener("keydown", (event) => {
  lists.moveByArrows(event);
  if (event.key !== "Escape") return;
  if (whose.open) {
    whose.open = false;
    whose.querySelector("summary").focus();
  } else if (panel.contains(event.target)) {
    panel.querySelector("[data-cancel], [data-back]").click();
  }
});
for (const name of ["focusin", "mouseover", "mouseleave"]) {
  part("side").addEventListener(name, ({ target }) =>
    canvas.point(target.closest("[data-id]")?.dataset.id),
  );
}
part("more").addEventListener("click", action(loadMore));

panel.addEventListener("submit", (event) => {
  event.preventDefault();
  action(submit)(event.target);
});
panel.addEventListener(
  "input",
  afterTyping(
    ({ target }) => target.name === "find" && target.isConnected && action(findCandidates)(target),
  ),
);

const applyFilters = action(() => {
  const { when, day } = filters.elements;
  day.hidden = when.value !== "on";
  return day.hidden || (day.value && day.validity.valid) ? load() : null;
});
const applySoon = afterTyping(applyFilters);
filters.addEventListener("input", applySoon);
filters.addEventListener("reset", applySoon);
filters.addEventListener("submit", (event) => event.preventDefault());

whose.addEventListener("toggle", () => {
  if (!whose.open) return;
  whose.querySelector("input").focus();
  action(findSubjects)();
});
whose.addEventListener("input", afterTyping(action(findSubjects)));
document.addEventListener("click", ({ target }) => (whose.open &&= whose.contains(target)));

action(async () => {
  await document.fonts.ready;
  await load();
  if (root.dataset.entity) await select("entity", root.dataset.entity);
})();
