// The conversation's panel: a block for each turn, and a flag wherever a change was noticed.

const WORD_PAUSE = 170;

function fits(view) {
  return "turns" in view;
}

function prepare() {}

function drawPanel({ view, find }) {
  const make = () => {
    const turn = element("section", "turn", element("h2", ""), element("p", ""));
    turn.dataset.testid = "eg-turn";
    return turn;
  };
  resize(find(".turns"), view.turns.length, make).forEach((turn, index) => {
    const { title, label, direction, pieces } = view.turns[index];
    const [heading, words] = turn.children;
    setText(heading, title);
    setColour(turn, view.colours[label]);
    setAttributes(words, { dir: direction });
    const makePiece = () => element("span", "piece", element("mark", ""), element("span", ""));
    resize(words, pieces.length, makePiece).forEach((piece, place) => {
      const { text, heard, noticed } = pieces[place];
      const [flag, said] = piece.children;
      flag.hidden = !noticed;
      setText(flag, noticed);
      setText(said, `${text} `);
      setColour(piece, view.colours[heard]);
    });
  });
}
