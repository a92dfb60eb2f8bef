// Every node is built here, from strings that become text nodes. Nothing is parsed as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  use.setAttribute("href", `#icon-${name}`);
  svg.append(use);
  return svg;
}

export function iconButton(name, label, onclick) {
  const properties = { type: "button", className: "round", ariaLabel: label, title: label };
  return element("button", { ...properties, onclick }, icon(name));
}

/** Redraw only when `content` has changed, so that focus and screen readers are left alone. */
export function redraw(node, content, children) {
  const key = JSON.stringify(content);
  if (node.drawn === key) return;
  const focused = document.activeElement;
  const place = [...node.querySelectorAll("button")].indexOf(focused);
  node.drawn = key;
  node.replaceChildren(...children().filter(Boolean));
  if (place < 0) return;
  // A second Enter must not land on the Undo that took the place of Confirm.
  const successor = node.querySelectorAll("button")[place];
  node.tabIndex = -1;
  (successor?.name === focused.name ? successor : node).focus({ preventScroll: true });
}

export function replay(node, animationClass) {
  node.classList.add(animationClass);
  node.addEventListener("animationend", () => node.classList.remove(animationClass), {
    once: true,
  });
}
