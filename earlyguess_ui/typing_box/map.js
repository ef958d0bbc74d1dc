// Each region in its dialect's colour, the deeper the likelier. Outlines: Natural Earth, public domain.

function drawMap({ view, find }) {
  if (!view.map) return;
  const svg = find(".map");
  const { frame, land, regions } = MAPS[view.map.name];
  if (svg.dataset.name !== view.map.name) {
    setAttributes(svg, { viewBox: frame, "data-name": view.map.name });
    const outlines = Object.entries(regions).map(([name, d]) => shape("path", { class: "region", "data-name": name, d }));
    svg.replaceChildren(shape("path", { class: "land", d: land }), ...outlines);
  }
  for (const outline of [...svg.children].slice(1)) {
    const [label, shade] = view.map.regions[outline.dataset.name] ?? [];
    setAttributes(outline, { display: label === undefined ? "none" : "inline", "fill-opacity": shade ?? 0 });
    setColour(outline, view.colours[label]);
  }
}
