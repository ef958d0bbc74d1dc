// The box's end of the wire: no key is lost, and an old answer never passes for a new one.

const RETRY_PAUSE = 1500;
const STALE_PAUSE = 1000;
const BLUR_MOMENT = 300;

function newLink() {
  const typed = { text: "", settled: 0, ended: false };
  return { id: Math.random().toString(36).slice(2), typed, serial: "", sent: 0, tries: 0 };
}

// Sent again until it is answered, which carries the text over a lost connection.
function transmit(box) {
  box.serial = `${box.id}-${++box.sent}`;
  box.wire?.setStateValue("typed", { ...box.typed, serial: box.serial });
  clearTimeout(box.retry);
  box.tries = Math.min(box.tries + 1, 2);
  box.retry = setTimeout(() => box.input.isConnected && transmit(box), RETRY_PAUSE * box.tries);
  box.staling ??= setTimeout(() => setData(box.find(".card"), { stale: true }), STALE_PAUSE);
}

function receive(box, serial) {
  if (serial === box.serial) {
    clearTimeout(box.retry);
    box.tries = 0;
  }
  if (serial === box.serial || (serial.startsWith(box.id) && serial !== box.answered)) {
    clearTimeout(box.staling);
    box.staling = null;
    box.answered = serial;
    setData(box.find(".card"), { stale: false });
  }
}

function connect(box, show) {
  const update = () => {
    const view = window.earlyGuessWire?.data[0];
    if (!view || !fits(view)) return; // the wire may still be the last page's
    const isNew = !box.wire;
    box.wire = window.earlyGuessWire;
    show(view);
    receive(box, view.serial);
    // The server restarted, or remembers an earlier visit to this page.
    if (view.serial !== box.serial && !view.serial.startsWith(box.id) && (isNew || !box.tries)) transmit(box);
  };
  removeEventListener("earlyguess-view", box.update);
  addEventListener("earlyguess-view", (box.update = update));
  update();
  return () => removeEventListener("earlyguess-view", update);
}

// A few seconds into a lost connection, Streamlit opens a dialog that takes the focus, and with it
// every later key. The box already says that it is waiting, so under a typist the dialog is closed.
function keepFocus({ input }) {
  let blurred = -Infinity;
  input.addEventListener("blur", () => (blurred = performance.now()));
  const observer = new MutationObserver(() => {
    if (!input.isConnected) return observer.disconnect();
    const wasTyping = input.getRootNode().activeElement === input || performance.now() - blurred < BLUR_MOMENT;
    const close = document.querySelector("[role=dialog] button[aria-label=Close]");
    if (!wasTyping || !close || document.querySelector("[data-test-connection-state=CONNECTED]")) return;
    close.click();
    const refocus = () => input.focus({ preventScroll: true });
    queueMicrotask(refocus);
    requestAnimationFrame(refocus); // the dialog hands the focus back a frame later, to the wrong node
  });
  observer.observe(document.body, { subtree: true, attributeFilter: ["inert"] });
}
