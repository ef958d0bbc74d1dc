// Owns the input. Python's answers never write to it, so no key is lost and the caret stays put.

const EDIT_PAUSE = 700;
const END_PAUSE = 1800; // longer than a slow typist's gap between keys

function send(box, settled, ended = false) {
  const { limit } = box.setup;
  const text = [...box.input.value.slice(0, 2 * limit + 2)].slice(0, limit + 1).join("");
  box.typed = { text, settled: [...text.slice(0, settled)].length, ended };
  box.find(".clear").hidden = !text;
  box.find(".undo").hidden = !box.own;
  clearTimeout(box.editing);
  clearTimeout(box.ending);
  box.tries = 0;
  transmit(box);
  remember(box);
}

// In this tab alone, so that Back and a reload bring the text back; never in the URL.
function remember(box) {
  const kept = { text: box.typed.text, own: box.own, gloss: box.find(".gloss").textContent };
  try {
    sessionStorage.setItem(`earlyguess-${box.setup.name}`, JSON.stringify(kept));
  } catch {} // storage is blocked
}

function recall(box) {
  try {
    const { text, own, gloss } = JSON.parse(sessionStorage.getItem(`earlyguess-${box.setup.name}`));
    box.own = own;
    setText(box.find(".gloss"), gloss);
    if (text) fill(box, text, true);
  } catch {} // a first visit, or storage is blocked
}

function finish(box) {
  if (box.input.value && !box.typed.ended) send(box, box.input.value.length, true);
}

function edited(box, event) {
  stopPlaying(box);
  setText(box.find(".gloss"), "");
  const { value, selectionEnd: caret } = box.input;
  if (/^insertFrom(Paste|Drop)/.test(event.inputType ?? "")) return send(box, value.length, true);
  let start = caret;
  while (start > 0 && !/\s/.test(value[start - 1])) start--;
  send(box, start === caret ? value.length : start);
  // A word in the middle already has its space, so a shorter pause finishes it.
  if (start < caret && /\s/.test(value.slice(caret)) && !event.isComposing) {
    box.editing = setTimeout(() => finish(box), EDIT_PAUSE);
  }
  // Even while composing: a phone's keyboard composes every word until its space.
  box.ending = setTimeout(() => finish(box), END_PAUSE);
}

function stopPlaying(box) {
  clearTimeout(box.playing);
}

function fill(box, text, ended) {
  box.input.value = text;
  box.input.scrollTo(box.input.matches(":dir(rtl)") ? -1e6 : 1e6, 1e6);
  send(box, text.length, ended);
}

function replaceText(box, text) {
  stopPlaying(box);
  setText(box.find(".gloss"), "");
  fill(box, text, Boolean(text));
}

function bringBack(box) {
  const text = box.own ?? "";
  box.own = "";
  replaceText(box, text);
}

// Another family's example goes; a person's own text stays.
function leaveExample(box) {
  box.nextExample = 0;
  if (box.find(".gloss").textContent) bringBack(box);
}

function play(box, index) {
  stopPlaying(box);
  if (!box.find(".gloss").textContent && box.input.value.trim()) box.own = box.input.value;
  const { text, caption } = box.setup.examples[index];
  const words = text.match(/\s*\S+/g);
  box.nextExample = index + 1;
  setText(box.find(".gloss"), caption);
  box.find(".top").scrollIntoView({ block: "nearest" });
  const step = (count) => {
    fill(box, words.slice(0, count).join(""), count === words.length);
    if (count < words.length) box.playing = setTimeout(step, WORD_PAUSE, count + 1);
  };
  step(1);
}

function listen(box) {
  const { input, find } = box;
  const thenType = (action) => () => {
    action();
    input.focus();
  };
  input.oninput = (event) => edited(box, event);
  // Not at once: Streamlit would send the click that took the focus along with it, and then
  // redraw only the box, so that the control just clicked did nothing.
  input.onblur = () => {
    clearTimeout(box.ending);
    box.ending = setTimeout(() => finish(box), EDIT_PAUSE);
  };
  input.onkeydown = (event) => {
    event.stopPropagation(); // through a shadow root, Streamlit takes R and C for its shortcuts
    if (event.key === "Enter" && !event.isComposing) finish(box);
  };
  input.onkeyup = input.onkeypress = (event) => event.stopPropagation();
  input.onfocus = () => {
    stopPlaying(box);
    // On a phone, the verdict and the input go to the top, clear of the keyboard.
    if (matchMedia("(pointer: coarse)").matches) find(".top").scrollIntoView({ block: "start" });
  };
  find(".clear").onclick = thenType(() => replaceText(box, ""));
  find(".undo").onclick = thenType(() => bringBack(box));
  find(".play").onclick = () => play(box, box.nextExample % box.setup.examples.length);
  find(".offer").onclick = thenType(() => {
    setText(find(".gloss"), ""); // the text is to stay, even if it was an example
    box.wire.setTriggerValue("switch", box.view.offer.key);
  });
  keepFocus(box);
  recall(box);
}
