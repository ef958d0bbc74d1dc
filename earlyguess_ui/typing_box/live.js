// The live box's panel: a chip for each word, the bars, the map and the lines.

const WORD_PAUSE = 520;
const FULL_EVIDENCE = 3; // the log-odds that fill half a bar

function fits(view) {
  return "words" in view;
}

function prepare(box) {
  box.pointed = -1;
  box.input.addEventListener("focus", () => point(box, -1));
  new ResizeObserver(([entry]) => {
    box.chartSize = entry.contentRect;
    drawChart(box);
  }).observe(box.find(".chart"));
}

function drawChips(parent, view, make) {
  setAttributes(parent, { dir: view.direction === "rtl" ? "rtl" : "ltr" });
  let named;
  resize(parent, view.words.length, make).forEach((chip, index) => {
    const label = view.evidence[index] ? view.leaders[index] : -1;
    const name = view.names[label] ?? (view.evidence[index] ? "none of these" : "skipped");
    const answered = index + 1 === view.answered;
    const stop = index + 1 === view.stop;
    const provisional = index >= view.complete;
    const ahead = stop && !answered;
    // A name stands where the lead changes, so that it has room to be read whole.
    const caption = ahead ? "look-ahead" : answered || name !== named ? name : "";
    named = ahead ? "" : name;
    setText(chip.firstChild, view.words[index]);
    // Families share a palette, so only the labels that have a bar keep their colour.
    setColour(chip, view.drawn.includes(label) ? view.colours[label] : undefined);
    setData(chip, { caption, answered, stop, provisional, after: view.stands && index >= view.answered });
    const state = answered ? ", the rule's answer" : ahead ? ", look-ahead" : provisional ? ", provisional" : "";
    setAttributes(chip, { "aria-label": `${view.words[index]}: ${name}${state}` });
  });
}

function makeWord(box, index) {
  const chip = element("button", "chip", element("span", ""));
  chip.type = "button";
  chip.dataset.testid = "eg-word";
  chip.tabIndex = index ? -1 : 0; // one stop for Tab; the arrow keys move along the words
  chip.firstChild.dir = "auto";
  chip.onpointerenter = chip.onfocus = chip.onclick = () => point(box, index);
  chip.onpointerleave = (event) => event.pointerType === "mouse" && point(box, -1);
  chip.onblur = () => point(box, -1);
  chip.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key] * (chip.parentNode.dir === "rtl" ? -1 : 1);
    chip.parentNode.children[index + step]?.focus();
  };
  return chip;
}

function point(box, index) {
  if (box.pointed === index) return;
  box.pointed = index;
  [...box.find(".chips").children].forEach((chip, place) => setData(chip, { pointed: place === index }));
  drawBars(box);
  drawChart(box);
}

function barsTitle({ view, pointed }) {
  if (!view.drawn.length) return "It knows";
  if (pointed >= 0) return `What “\u2068${view.words[pointed]}\u2069” added (+0.7 doubles the odds)`;
  return view.now ? "Probability now · tap a word to see what it added" : "Probability now";
}

function drawBars(box) {
  const { view, pointed } = box;
  setText(box.find(".bars-title"), barsTitle(box));
  const rows = view.drawn.length
    ? view.drawn.map((label) => [view.names[label], view.colours[label]])
    : box.setup.known.map((name, place) => [name, view.colours[place]]);
  setData(box.find(".bars"), { typing: view.complete < view.words.length, legend: !view.drawn.length });
  const make = () => element("div", "bar", element("span", "name"), element("div", "track", element("div", "fill")),
    element("span", "value"));
  resize(box.find(".bars"), rows.length, make).forEach((bar, place) => {
    const [name, track, value] = bar.children;
    let [left, width] = [0, view.now?.[place] ?? 0];
    let text = !view.now ? "–" : width > 0.99 ? ">99%" : width < 0.01 ? "<1%" : `${Math.round(width * 100)}%`;
    const added = view.added[pointed]?.[place];
    if (added !== undefined) {
      width = Math.min(Math.abs(added) / FULL_EVIDENCE, 1) / 2;
      left = added < 0 ? 0.5 - width : 0.5;
      text = added ? `${added > 0 ? "+" : "−"}${Math.abs(added).toFixed(1)}` : "0";
    }
    setText(name, rows[place][0]);
    setText(value, text);
    setColour(bar, rows[place][1]);
    setData(bar, { leading: pointed < 0 && view.now?.[place] === Math.max(...view.now ?? []) });
    track.firstChild.style.transform = `translateX(${Math.round(left * 100)}%) scaleX(${width.toFixed(2)})`;
  });
}

function drawPanel(box) {
  const { view, find } = box;
  if (box.pointed >= view.words.length) box.pointed = -1;
  drawChips(find(".chips"), view, (index) => makeWord(box, index));
  find(".rival").hidden = !view.rival;
  if (view.rival) {
    setText(find(".rival p span"), view.rival.state === "empty" ? "waiting" : view.rival.headline);
    drawChips(find(".rival-chips"), view.rival, () => element("div", "chip", element("span", "")));
  }
  setData(find(".panels"), { map: Boolean(view.map), chart: view.drawn.length > 0 });
  drawBars(box);
  drawMap(box);
  drawChart(box);
}
