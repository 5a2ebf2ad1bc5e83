// The lists beside the drawing, through which a keyboard or a screen reader does all that it does.

import { wordingOf } from "./graph-canvas.js";
import { element } from "./requests.js";

const dot = (type) => element("i", { class: "graph-dot", "data-type": type });
const name = (text) => element("bdi", {}, text);

export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en-GB")} ${count === 1 ? one : many}`;

function row(kind, id, ...children) {
  return element("button", { type: "button", "data-select": kind, "data-id": id }, ...children);
}

/** Matches first, then the best connected. Namesakes are told apart by their spaces. */
export function entityRows(entities, spaces) {
  const namesakes = Map.groupBy(entities, (entity) => entity.name);
  return entities
    .toSorted(
      (a, b) => b.matches - a.matches || b.degree - a.degree || a.name.localeCompare(b.name),
    )
    .map((entity) => {
      const note = namesakes.get(entity.name).length > 1 ? spaces[entity.space_id] : entity.type;
      const parts = [dot(entity.type), name(entity.name), element("small", {}, note ?? "")];
      return element("li", {}, row("entity", entity.id, ...parts));
    });
}

/** Each is two buttons: the relation, and the entity at its other end. */
export function relationRows({ entities, relations }, entityId) {
  const known = new Map(entities.map((entity) => [entity.id, entity]));
  return relations.flatMap((relation) => {
    const isOutward = relation.source === entityId;
    const other = known.get(isOutward ? relation.target : relation.source);
    if (!other) return [];
    const arrow = element("span", { class: "material-symbols-outlined", "aria-hidden": true });
    arrow.append(isOutward ? "arrow_forward" : "arrow_back");
    const wording = wordingOf(relation) + (relation.ended ? " (ended)" : "");
    const link = row("relation", relation.id, arrow, name(wording));
    link.ariaLabel = isOutward ? `${wording} ${other.name}` : `${other.name} ${wording}`;
    return element("li", {}, link, row("entity", other.id, dot(other.type), name(other.name)));
  });
}

export function legendRows(entities) {
  const types = [...new Set(entities.map((entity) => entity.type))].sort();
  return types.map((type) => element("li", {}, dot(type), type));
}

/** Make a button offer the relations that follow a scene, if any do. */
export function offerMore(button, scene) {
  const count = scene.more.toLocaleString("en-GB") + (scene.more_uncounted ? "+" : "");
  button.textContent = `${count} more relation${scene.more === 1 ? "" : "s"}`;
  button.title = "Draw the next heaviest";
  button.hidden = !scene.next;
}

/** The arrow keys move through the rows, keeping to the same column. */
export function moveByArrows(event) {
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  const item = event.target.closest(".graph-rows > li");
  if (!step || !item) return;
  event.preventDefault();
  const column = [...item.children].indexOf(event.target);
  item[step]?.children[column]?.focus();
}
