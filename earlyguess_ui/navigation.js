// Real links, followed without a reload: that would start the whole app again.

// Streamlit follows the history. Its own switch_page would first wipe this page's query from it.
function follow(address) {
  if (new URL(address, location).href === location.href) return;
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

// The server writes a choice into the URL once the page is drawn, and a visitor may leave sooner.
function catchUp(choice) {
  const tidy = (query) => String(new URLSearchParams(query));
  if (choice && tidy(choice.from) === tidy(location.search)) history.pushState({}, "", `?${choice.to}`);
}

// A page opens as it was left, unless the run that it showed is no longer the chosen one.
function addressOf(page, data) {
  const left = (window.earlyGuessViews ??= {});
  left[data.current] = location.search;
  if (data.showsRun) left.run = location.search;
  const runOf = (query) =>
    String(new URLSearchParams([...new URLSearchParams(query)].filter(([name]) => data.run.includes(name))));
  const query = page.showsRun && runOf(left[page.name]) !== runOf(left.run) ? runOf(left.run) : left[page.name];
  return Object.assign(new URL(page.path, location), { search: query ?? "" }).href;
}

function link(text, page, current, data) {
  const anchor = Object.assign(document.createElement("a"), { href: page.path, textContent: text });
  if (current) anchor.ariaCurrent = current;
  anchor.onpointerdown = anchor.onfocus = () => (anchor.href = addressOf(page, data));
  anchor.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    catchUp(anchor.closest("nav").unwritten);
    follow(addressOf(page, data));
  };
  return anchor;
}

export default function ({ parentElement, data }) {
  if (data.go) return follow(data.go);
  const nav = Object.assign(parentElement.querySelector("nav"), { unwritten: data.unwritten });
  const [groups, pages] = nav.children;
  if (nav.querySelector("a")) return; // links that are made anew would lose a click or the focus
  const isHere = (group) => group.pages.some((page) => page.name === data.current);
  groups.replaceChildren(groups.firstChild,
    ...data.groups.map((group) => link(group.name, group.pages[0], isHere(group) && "true", data)));
  const near = data.groups.find(isHere).pages;
  pages.hidden = near.length < 2;
  pages.replaceChildren(...near.map((page) => link(page.name, page, page.name === data.current && "page", data)));
}
