// A line per dialect, starting from even odds and growing word by word.

const LEAST_NAMED = 0.05;

function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(node, attributes);
  node.append(...children);
  return node;
}

// Moves labels apart until none overlaps, keeping their order.
function spread(heights, gap, bottom) {
  const order = heights.map((_, place) => place).sort((a, b) => heights[a] - heights[b]);
  const placed = [...heights];
  order.forEach((place, rank) => {
    if (rank) placed[place] = Math.max(placed[place], placed[order[rank - 1]] + gap);
  });
  order.reverse().forEach((place, rank) => {
    placed[place] = Math.min(placed[place], rank ? placed[order[rank - 1]] - gap : bottom);
  });
  return placed;
}

function drawChart(box) {
  const { view, pointed, chartSize } = box;
  if (!chartSize?.width || !view.drawn.length) return;
  const svg = box.find(".chart");
  const [axes, lines] = resize(svg, 2, () => shape("g"));
  const count = view.words.length;
  const names = view.drawn.map((label) => view.names[label].replace(/^(.{21}).{2,}$/su, "$1…"));
  const [left, top, bottom] = [36, 14, chartSize.height - 20];
  const right = chartSize.width - 14 - Math.max(36, 5.8 * Math.max(...names.map((name) => name.length)));
  const span = Math.max(8, Math.ceil(count / 4) * 4);
  const x = (word) => left + ((right - left) * word) / span;
  const y = (share) => bottom - (bottom - top) * share;
  const upright = (word, kind) => shape("line", { class: kind, x1: x(word), x2: x(word), y1: top, y2: bottom });
  const label = (text, at, height, anchor) => shape("text", { x: at, y: height, "text-anchor": anchor }, text);

  const frame = JSON.stringify([right, bottom, span, view.stop, view.stop <= count, view.stands, pointed]);
  if (box.chartFrame !== frame) axes.replaceChildren(
    ...[0, 0.5, 1].flatMap((share) => [
      shape("line", { class: "grid", x1: left, x2: right, y1: y(share), y2: y(share) }),
      label(`${share * 100}%`, left - 6, y(share) + 4, "end"),
    ]),
    ...[1, 2, 3, 4].map((step) => label((step * span) / 4, x((step * span) / 4), bottom + 16, "middle")),
    label("words", right + 14, bottom + 16, "start"),
    ...(view.stop && view.stop <= count
      ? [upright(view.stop, "stop"), label(view.stands ? "decided" : "rule stops", x(view.stop), top - 5, "middle")]
      : []),
    ...(pointed >= 0 ? [upright(pointed + 1, "pointer")] : []),
  );
  box.chartFrame = frame;

  const series = view.lines.map((line) => [1 / view.names.length, ...line]);
  // Lines on the floor go unnamed: their names would stack up beside other lines.
  const named = [...series.keys()].filter((place) => count && series[place][count] >= LEAST_NAMED);
  const heights = spread(named.map((place) => y(series[place][count])), 13, bottom);
  const make = () => shape("g", {}, shape("path", { class: "line" }),
    shape("g", { class: "end" }, shape("circle", { r: 4 }), shape("text", { x: 9 })));
  resize(lines, series.length, make).forEach((group, place) => {
    const [path, end] = group.children;
    const points = series[place].map((share, word) => `${x(word).toFixed(1)},${y(share).toFixed(1)}`);
    setAttributes(path, { d: `M${points.join("L")}` });
    end.style.transform = `translate(${x(count)}px, ${y(series[place][count])}px)`;
    const height = heights[named.indexOf(place)];
    if (height) setAttributes(end.lastChild, { y: Math.round(height - y(series[place][count]) + 4) });
    setText(end.lastChild, height ? names[place] : "");
    setColour(group, view.colours[view.drawn[place]]);
    group.style.opacity = view.now || !count ? 1 : 0.25;
  });
}
