// The drawing. Labels are painted on a canvas, so they can only ever be text.

// Past this a laptop pans in jerks, so what was met longest ago makes room.
const MOST_NODES = 300;
// A force layout takes time by the square of its nodes. One scene has at most about a hundred.
const LAYOUT = {
  name: "cose",
  animate: false,
  fit: false,
  randomize: false,
  nodeDimensionsIncludeLabels: true,
  idealEdgeLength: 100,
  nodeRepulsion: 90000,
  nodeOverlap: 20,
  componentSpacing: 60,
  numIter: 400,
};
// A node with its label, and so the least distance between two.
const ROOM = { x: 118, y: 78 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
// More than this do not fit on one ring, and are tidier in the spiral that they start in.
const MOST_SPOKES = 16;
// Room for an edge's longest label between the names at its two ends.
const SHORTEST_SPOKE = 190;
const LARGEST_FIT = 1.25;
const PADDING = 48;
// With more than this, only the selection's edges are labelled.
const MOST_EDGE_LABELS = 30;
// About two lines of a node's label, and one line.
const LONGEST_NAME = 28;
const LONGEST_WORD = 16;

/** A label wraps only at spaces, so it ends at a word that is too long for a line. */
function shortened(name) {
  const whole = name.replace(/\s+/g, " ");
  const toLongWord = whole.match(new RegExp(`^.*?\\S{${LONGEST_WORD}}(?=\\S)`, "u"))?.[0] ?? whole;
  const kept = [...toLongWord].slice(0, LONGEST_NAME).join("");
  return kept === whole ? whole : `${kept.trimEnd()}…`;
}

export class Canvas {
  #container;
  #met = 0;

  constructor(container, { onSelect, onClear }) {
    this.#container = container;
    this.cy = cytoscape({
      container,
      style: this.#style(),
      minZoom: 0.15,
      maxZoom: 2.5,
      boxSelectionEnabled: false,
      autounselectify: true,
    });
    this.cy.on("tap", ({ target }) => {
      if (target === this.cy) onClear();
      else if (target.isNode()) onSelect("entity", target.id());
      else if (!target.hasClass("twin")) onSelect("relation", target.id());
    });
    this.cy.on("mouseover mouseout", "node, edge", ({ type, target }) => {
      target.toggleClass("pointed", type === "mouseover");
      container.style.cursor = type === "mouseover" ? "pointer" : "";
    });
    // Not on a change of height alone, which a phone's address bar makes while scrolling.
    let width = this.cy.width();
    this.cy.on("resize", () => {
      if (this.cy.width() !== width) this.#reveal(this.cy.elements());
      width = this.cy.width();
    });
    new MutationObserver(() => this.cy.style(this.#style())).observe(document.documentElement, {
      attributeFilter: ["class"],
    });
  }

  get entities() {
    return this.cy.nodes().map((node) => ({ ...node.data(), degree: relationsOf(node).length }));
  }

  get relationCount() {
    return this.cy.edges().not(".twin").length;
  }

  /** Draw a scene in place of what is there. With `steady`, known nodes stay where they are. */
  replace(scene, { steady = false } = {}) {
    const places = new Map(this.cy.nodes().map((node) => [node.id(), { ...node.position() }]));
    this.cy.elements().remove();
    const added = this.#add(scene);
    const known = added.filter((node) => steady && places.has(node.id()));
    known.positions((node) => places.get(node.id()));
    this.#place(added.not(known));
    if (known.length) return;
    if (added.length > 1 && added.maxDegree() <= MOST_SPOKES) {
      this.cy.layout(LAYOUT).run();
      added.forEach(fanOutLeaves);
    }
    this.fit();
  }

  extend(scene) {
    const added = this.#add(scene);
    const spare = this.cy
      .nodes()
      .not(".chosen")
      .sort((a, b) => a.data("met") - b.data("met"));
    spare.slice(0, Math.max(0, this.cy.nodes().length - MOST_NODES)).remove();
    this.#place(added);
    if (added.length) this.#reveal(added.closedNeighborhood());
  }

  /** Bring one element forward with its neighbours, or none. */
  choose(id) {
    this.cy.batch(() => {
      this.cy.elements().removeClass("chosen near faded");
      const chosen = this.cy.getElementById(id ?? "");
      if (chosen.empty()) return;
      const near = chosen.isNode()
        ? chosen.closedNeighborhood()
        : chosen.union(chosen.connectedNodes());
      chosen.addClass("chosen");
      if (near.edges().length <= MOST_EDGE_LABELS) near.addClass("near");
      this.cy.elements().not(near).addClass("faded");
    });
    this.#reveal(this.cy.$(".chosen"));
  }

  point(id) {
    this.cy.$(".pointed").removeClass("pointed");
    this.cy.getElementById(id ?? "").addClass("pointed");
  }

  zoom(factor) {
    const renderedPosition = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition });
  }

  fit() {
    this.cy.fit(undefined, Math.min(PADDING, this.cy.width() / 20));
    if (this.cy.zoom() > LARGEST_FIT) this.cy.zoom(LARGEST_FIT).center();
  }

  #reveal(elements) {
    if (elements.empty()) return;
    const [box, seen] = [elements.boundingBox(), this.cy.extent()];
    if (box.x1 < seen.x1 || box.x2 > seen.x2 || box.y1 < seen.y1 || box.y2 > seen.y2) this.fit();
  }

  #add({ entities, relations, twins }) {
    const { cy } = this;
    const has = (id) => cy.getElementById(id).nonempty();
    const added = cy.collection();
    cy.batch(() => {
      for (const entity of entities) {
        if (!has(entity.id)) added.merge(cy.add({ data: { ...entity, size: 0 } }));
        cy.getElementById(entity.id).data("met", this.#met++);
      }
      const joined = twins.map((pair) => pair.toSorted());
      const edges = [
        ...relations.map((each) => ({ data: { ...each, label: wordingOf(each) } })),
        ...joined.map(([source, target]) => ({
          data: { id: `${source}=${target}`, source, target, label: "same name", weight: 0 },
          classes: "twin",
        })),
      ];
      for (const edge of edges) {
        if (!has(edge.data.id) && has(edge.data.source) && has(edge.data.target)) cy.add(edge);
      }
      for (const node of cy.nodes()) node.data("size", Math.log2(1 + relationsOf(node).length));
      cy.edges().toggleClass("crowded", cy.edges().length > MOST_EDGE_LABELS);
    });
    return added;
  }

  /** Give each node the nearest free spot on a spiral round a neighbour. Nothing else moves. */
  #place(nodes) {
    const placed = this.cy.nodes().not(nodes);
    const taken = placed.map((node) => node.position());
    const isFree = ({ x, y }) =>
      taken.every((spot) => Math.abs(spot.x - x) >= ROOM.x || Math.abs(spot.y - y) >= ROOM.y);
    const waiting = nodes.sort((a, b) => b.degree() - a.degree()).toArray();
    const anchorOf = (node) => node.neighborhood("node").intersection(placed)[0];
    this.cy.batch(() => {
      while (waiting.length) {
        const [node] = waiting.splice(Math.max(0, waiting.findIndex(anchorOf)), 1);
        const centre = anchorOf(node)?.position() ?? { x: 0, y: 0 };
        let spot = { ...centre };
        for (let step = 12; !isFree(spot); step++) {
          const [radius, angle] = [0.36 * Math.sqrt(step), step * GOLDEN_ANGLE];
          spot = {
            x: centre.x + radius * ROOM.x * Math.cos(angle),
            y: centre.y + radius * ROOM.y * 1.5 * Math.sin(angle),
          };
        }
        node.position(spot);
        taken.push(spot);
        placed.merge(node);
      }
    });
  }

  #style() {
    const computed = getComputedStyle(this.#container);
    const colours = new Map();
    const colour = (name) => {
      if (!colours.has(name)) colours.set(name, asRgb(computed.getPropertyValue(name)));
      return colours.get(name);
    };
    const accent = colour("--console-accent");
    const text = {
      "font-family": computed.fontFamily,
      "text-wrap": "ellipsis",
      "text-max-width": 108,
      "text-background-color": colour("--console-surface"),
      "text-background-opacity": 0.85,
      "text-background-padding": 2,
      "text-background-shape": "roundrectangle",
      "min-zoomed-font-size": 5,
      "overlay-opacity": 0,
    };
    const tint = (node) => colour(`--graph-${node.data("type")}`);
    const size = "mapData(size, 0, 5, 16, 42)";
    const line = (shade) => ({ "line-color": shade, "target-arrow-color": shade });
    return Object.entries({
      node: {
        ...text,
        label: (node) => shortened(node.data("name")),
        "text-wrap": "wrap",
        color: colour("--console-strong"),
        "font-size": 14,
        "font-weight": 500,
        "text-valign": "bottom",
        "text-margin-y": 7,
        width: size,
        height: size,
        "background-color": tint,
        "outline-color": tint,
        "outline-width": 4,
        "outline-opacity": 0.18,
      },
      edge: {
        ...text,
        ...line(colour("--graph-line")),
        label: "data(label)",
        color: colour("--console-subtle"),
        "font-size": 12,
        "text-rotation": "autorotate",
        "text-background-opacity": 1,
        width: "mapData(weight, 0.4, 1, 1, 2.6)",
        "curve-style": "bezier",
        "target-arrow-shape": "triangle",
        "target-distance-from-node": 5,
        "source-distance-from-node": 5,
        "arrow-scale": 0.8,
      },
      "edge.crowded": { label: "" },
      "edge.near, edge.pointed": { label: "data(label)" },
      "edge[?negated]": line(colour("--console-danger")),
      "edge[?ended]": { "line-style": "dashed" },
      "edge.twin": { "line-style": "dotted", "target-arrow-shape": "none" },
      ".faded": { opacity: 0.3 },
      ".pointed": { opacity: 1, "z-index": 2 },
      "node[?matches], node.pointed": { "outline-width": 7, "outline-opacity": 0.35 },
      "node.chosen": {
        "outline-color": accent,
        "outline-opacity": 1,
        "outline-width": 2.5,
        "outline-offset": 5,
      },
      "edge.chosen, edge.pointed": { ...line(accent), color: accent },
    }).map(([selector, style]) => ({ selector, style }));
  }
}

export const wordingOf = ({ negated, wording }) => (negated ? `not: ${wording}` : wording);
const relationsOf = (node) => node.connectedEdges().not(".twin");

/** A force layout may hide one leaf's edge behind another. Share out the angles between them. */
function fanOutLeaves(hub) {
  const centre = hub.position();
  const spokes = hub
    .neighborhood("node")
    .map((node) => {
      const [x, y] = [node.position("x") - centre.x, node.position("y") - centre.y];
      return { node, angle: Math.atan2(y, x), isLeaf: node.neighborhood("node").length === 1 };
    })
    .sort((a, b) => a.angle - b.angle);
  if (spokes.length < 4) return;
  const turn = 2 * Math.PI;
  const angleAt = (place) =>
    spokes.at(place % spokes.length).angle + turn * Math.floor(place / spokes.length);
  for (let round = 0; round < spokes.length; round++) {
    spokes.forEach((spoke, place) => {
      if (spoke.isLeaf) spoke.angle = (angleAt(place - 1) + angleAt(place + 1)) / 2;
    });
  }
  const radius = Math.max(SHORTEST_SPOKE, (spokes.length * ROOM.x * 0.75) / turn);
  const leaves = spokes.filter((spoke) => spoke.isLeaf);
  const others = hub
    .cy()
    .nodes()
    .filter((node) => !leaves.some((leaf) => leaf.node.same(node)));
  for (const { node, angle } of leaves) {
    const [x, y] = [centre.x + radius * Math.cos(angle), centre.y + radius * Math.sin(angle)];
    const isInTheWay = (other) =>
      Math.hypot(other.position("x") - x, other.position("y") - y) < ROOM.y;
    if (!others.some(isInTheWay)) node.position({ x, y });
  }
}

/** The theme's colours are in OKLCH, which Cytoscape cannot read. */
function asRgb(colour) {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d");
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  return `rgb(${pixel.getImageData(0, 0, 1, 1).data.slice(0, 3).join(",")})`;
}
