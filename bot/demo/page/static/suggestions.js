// The list above the message box: the bot's commands after "/", and friends after "@".

import { byId, element } from "./dom.js";
import { menu, seat } from "./seat.js";

const list = byId("suggestions");
const box = byId("text");
let offered = [];
let active = -1;

/** Offer what could complete `typed`. `pick` is given the whole new text, and whether to send. */
export function suggest(typed, pick) {
  const [word] = typed.match(/^\/\w*$|(?<!\S)@\w*$/) ?? [""];
  const commands = menu().map((item) => [`/${item.command}`, item.description]);
  const friends = seat.snapshot.friends.map((user) => [`@${user.username}`, user.first_name]);
  const matches = [...commands, ...friends].filter(
    ([name]) => word && name.startsWith(word.toLowerCase()),
  );
  offered = matches.map(([name]) => (send) => {
    // As in Telegram, a command chosen from the menu goes at once.
    pick(`${typed.slice(0, -word.length)}${name} `, send && name.startsWith("/"));
  });
  list.replaceChildren(
    ...matches.map(([name, description], index) =>
      element(
        "li",
        { id: `suggestion-${index}`, role: "option", onclick: () => offered[index](true) },
        element("b", {}, name),
        element("span", {}, description),
      ),
    ),
  );
  list.hidden = !matches.length;
  activate(-1);
}

export const suggesting = () => !list.hidden;
export const dismiss = () => suggest("");

/** True if the key was meant for the list. */
export function steer({ key, shiftKey }) {
  if (list.hidden || shiftKey) return false;
  if (key === "ArrowDown") activate((active + 1) % offered.length);
  else if (key === "ArrowUp") activate((active < 1 ? offered.length : active) - 1);
  else if (key === "Tab") offered[Math.max(active, 0)](false);
  else if (key === "Enter" && active >= 0) offered[active](true);
  else if (key === "Escape") dismiss();
  else return false;
  return true;
}

function activate(index) {
  active = index;
  [...list.children].forEach((option, at) => (option.ariaSelected = at === index));
  list.children[index]?.scrollIntoView({ block: "nearest" });
  box.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
}

// A click on the list must not take the focus from the box, whose blur closes the list.
for (const node of [list, byId("menu")]) node.onmousedown = (event) => event.preventDefault();
box.addEventListener("blur", dismiss);
