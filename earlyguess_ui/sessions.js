// Keeps this browser's secret, and whether the server holds anything for it.

const KEY = "earlyguess-visitor";

function recall() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY));
    if (/^[0-9a-f]{32}$/.test(stored.token)) return { token: stored.token, held: !!stored.held };
  } catch {} // a first visit, or storage is blocked
  const random = [...crypto.getRandomValues(new Uint8Array(16))];
  const token = random.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return window.earlyGuessVisitor ?? { token, held: false };
}

export default function ({ data, setStateValue }) {
  const before = recall();
  const hello = data.known ? { ...before, held: data.held } : before;
  window.earlyGuessVisitor = hello;
  try {
    localStorage.setItem(KEY, JSON.stringify(hello));
  } catch {} // then the secret lasts as long as the page
  // Streamlit sends the last value again when it reconnects, so keep that true as well.
  if (data.ask || hello.held !== before.held) setStateValue("hello", hello);
}
