// What both boxes draw: the verdict and the examples. Each brings its own prepare() and drawPanel().
// Whatever came from a person goes in through textContent, never as markup.

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// A write, even of the same value, would have the browser work out styles again at each key.
function setAttributes(node, values) {
  for (const [name, value] of Object.entries(values)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
}

function setData(node, values) {
  for (const [name, value] of Object.entries(values)) {
    if (node.dataset[name] !== String(value)) node.dataset[name] = value;
  }
}

function setColour(node, colour) {
  node.style.setProperty("--c", colour ?? "var(--none)");
}

// Nodes are kept and updated, so that CSS can glide them and focus is never lost.
function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) parent.append(make(parent.children.length));
  return [...parent.children];
}

function drawSetup(box) {
  const { examples, prompt = "", still } = box.setup;
  box.find(".entry").hidden = box.find(".under").hidden = Boolean(still);
  box.find(".play").hidden = !examples.length;
  box.input.placeholder = prompt;
  const make = (index) => {
    const card = element("button", "example", element("b", ""), element("span", ""), element("small", ""));
    card.type = "button";
    card.children[1].dir = "auto";
    card.onclick = () => play(box, index);
    return card;
  };
  const cards = box.find(".examples");
  cards.style.setProperty("--columns", examples.length > 5 ? Math.ceil(examples.length / 2) : examples.length);
  resize(cards, examples.length, make).forEach((card, index) => {
    const { name, text, gloss, colour } = examples[index];
    [name, text, gloss].forEach((part, place) => setText(card.children[place], part));
    setColour(card, colour);
  });
}

function draw(box) {
  const { view, find } = box;
  setData(find(".verdict"), { state: view.state });
  setColour(find(".card"), view.colours[view.answer]);
  setText(find(".headline"), view.headline);
  setText(find(".detail span"), view.detail + (view.more ? ` The first ${view.words.length} words are drawn.` : ""));
  find(".offer").hidden = !view.offer;
  setText(find(".offer"), view.offer ? `Try the ${view.offer.title} guesser` : "");
  setAttributes(box.input, { dir: view.direction });
  drawPanel(box);
  // A screen reader hears the verdict once typing pauses, not at every key.
  clearTimeout(box.announcing);
  box.announcing = setTimeout(() => setText(find(".announce"), `${view.headline}. ${view.detail}`), 700);
}

function start(root, setup) {
  const found = new Map();
  const find = (selector) => found.get(selector) ?? found.set(selector, root.querySelector(selector)).get(selector);
  const box = { find, setup, input: find(".field"), nextExample: 0, ...newLink() };
  find(".entry").prepend(box.input);
  setAttributes(box.input, { autocomplete: "off", autocorrect: "off", autocapitalize: "off", spellcheck: false });
  prepare(box);
  if (!setup.still) listen(box);
  return box;
}

export default function ({ parentElement, data: [setup] }) {
  const root = parentElement.querySelector(".box");
  const box = (root.box ??= start(root, setup));
  const before = box.setup;
  box.setup = setup;
  drawSetup(box);
  if (before.family !== setup.family) leaveExample(box);
  const show = (view) => {
    root.hidden = false;
    box.view = view;
    draw(box);
  };
  if (setup.still) return show(setup.still);
  return connect(box, show);
}
