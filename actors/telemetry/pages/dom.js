// Builds the page from elements and text nodes. No string is ever read as markup.

/** element("a.button", {href}, "Next"). Children may be nested in arrays, or be null or false. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (value !== null && value !== undefined && value !== false) {
        made.setAttribute(name, value);
      }
    }
  }
  made.append(...present(children));
  return made;
}

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

/**
 * Gives `parent` these children, but keeps the nodes that are the same, so that a refresh loses
 * neither a selection nor a scroll position. The children must have no listeners.
 */
export function update(parent, ...children) {
  const wanted = present(children).map((each) => (each instanceof Node ? each : new Text(each)));
  wanted.forEach((next, index) => {
    const old = parent.childNodes[index];
    if (!old) {
      parent.append(next);
    } else if (next instanceof Element && old.cloneNode().isEqualNode(next.cloneNode())) {
      update(old, ...next.childNodes);
    } else if (!old.isEqualNode(next)) {
      old.replaceWith(next);
    }
  });
  while (parent.childNodes.length > wanted.length) {
    parent.lastChild.remove();
  }
}

export function icon(outline) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", outline);
  return picture;
}

export const isDark = () =>
  (document.documentElement.dataset.theme ??
    (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark";
