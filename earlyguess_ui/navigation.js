// Real links, followed without a reload: that would start the whole app again.

export default function ({ parentElement, data, setTriggerValue }) {
  const bar = parentElement.querySelector("nav");
  bar.replaceChildren(bar.firstChild, ...data.links.map(([name, address]) => {
    const link = Object.assign(document.createElement("a"), { href: address, textContent: name });
    if (name === data.current) link.ariaCurrent = "page";
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      setTriggerValue("chosen", name);
    };
    return link;
  }));
  const current = bar.querySelector("[aria-current]");
  bar.scrollLeft = current.offsetLeft + current.offsetWidth + 40 - bar.clientWidth;
}
