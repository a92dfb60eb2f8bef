// The tour's card. Its button sets the scene, and the visitor takes the step.

import { toast } from "./actions.js";
import { type } from "./composer.js";
import { byId, element, redraw, replay } from "./dom.js";
import { reveal } from "./log.js";
import { messages, person, seat, update } from "./seat.js";

const FINISHED = {
  title: "That's the whole idea",
  hint: "Reply /add to the receipt's photo, try someone else's button, or let a payment wait a week.",
  action: "say",
  words: "/help",
};
let closed = false;

export function drawTour() {
  const { steps, position } = seat.snapshot.tour;
  const step = steps[position] ?? { ...FINISHED, actor: seat.userId };
  const finished = position === steps.length;
  const count = finished ? "Done" : `Step ${position + 1} of ${steps.length}`;
  byId("tour").hidden = closed;
  redraw(byId("tour-words"), position, () => [
    element("small", {}, count),
    element("h2", {}, step.title),
    element("p", {}, step.hint),
  ]);
  redraw(byId("tour-progress"), position, () =>
    steps.map((_, index) => element("i", { className: index < position ? "done" : "" })),
  );
  const name = person(step.actor).first_name;
  const labels = { say: `Type it as ${name}`, tap: `Switch to ${name}`, skip: "Show me" };
  byId("tour-go").textContent = finished ? "See what else" : labels[step.action];
  byId("tour-go").onclick = () => prepare(step);
}

function prepare(step) {
  update({ userId: step.actor, groupId: seat.snapshot.groups[0].id, inPrivate: false });
  if (step.action === "say") return type(step.words);
  const target = step.action === "skip" ? byId("skip") : newestKey(step.words);
  if (!target) return toast(`No card has a ${step.words} button yet. Send a payment with /paid.`);
  target.focus({ preventScroll: true });
  replay(target, "beckons");
}

function newestKey(words) {
  const card = messages().findLast((message) =>
    message.keyboard.flat().some((button) => button.text.includes(words)),
  );
  const keys = card ? [...reveal(card.id).querySelectorAll(".key")] : [];
  return keys.find((key) => key.textContent.includes(words));
}

byId("tour-close").onclick = () => {
  closed = true;
  drawTour();
};
