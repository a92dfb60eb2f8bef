// The message box. Each friend has a draft of their own in each chat.

import { post } from "./actions.js";
import { byId, element, icon, iconButton, redraw } from "./dom.js";
import { messages, person, seat, summary, viewKey } from "./seat.js";
import { dismiss, steer, suggest, suggesting } from "./suggestions.js";

const box = byId("text");
const EMPTY = { text: "", replyTo: null, editing: null, file: null };
const drafts = new Map();

function draft() {
  if (!drafts.has(viewKey())) drafts.set(viewKey(), { ...EMPTY });
  return drafts.get(viewKey());
}

function change(fields) {
  Object.assign(draft(), fields);
  drawComposer();
  box.focus();
}

export const type = (text) => change({ ...EMPTY, text });
export const startEdit = (message) => change({ ...EMPTY, editing: message, text: message.text });
export const startReply = (message) => change({ ...(draft().editing && EMPTY), replyTo: message });

export function drawComposer() {
  const current = draft();
  const asksMe = (message) => message?.asks.includes(seat.userId);
  const question = messages().findLast((said) => asksMe(said) || said.from === seat.userId);
  if (asksMe(question) && question.id !== current.questionId && !current.editing) {
    Object.assign(current, { questionId: question.id, replyTo: question });
  }
  const { text, replyTo, editing, file } = current;
  redraw(byId("notes"), [replyTo?.id, editing?.id, file?.name, viewKey()], () => [
    replyTo &&
      note("reply", `Reply to ${person(replyTo.from).first_name}`, summary(replyTo), {
        replyTo: null,
      }),
    editing && note("edit", "Editing", summary(editing), EMPTY),
    file && note("attach", "Attached", file.name, { file: null }),
  ]);
  if (box.value !== text) box.value = text;
  box.placeholder = file ? "Add a caption" : `Message as ${person(seat.userId).first_name}`;
  byId("attach").disabled = Boolean(editing);
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

function note(symbol, title, words, without) {
  return element(
    "div",
    { className: "note" },
    icon(symbol),
    element("div", {}, element("b", {}, title), element("span", {}, words)),
    iconButton("close", `Remove: ${title}`, () => change(without)),
  );
}

async function send() {
  const current = draft();
  const { text, replyTo, editing, file } = current;
  if (!text.trim() && !file && !editing) return;
  change(EMPTY);
  dismiss();
  const sent = editing
    ? await post("edit", { message: editing.id, text })
    : await post("say", { text, file, reply_to: replyTo?.id });
  if (!sent && !current.text) {
    Object.assign(current, { text, replyTo, editing, file });
    drawComposer();
  }
}

function pick(text, sendNow) {
  change({ text });
  dismiss();
  if (sendNow) send();
}

box.oninput = () => {
  change({ text: box.value });
  suggest(box.value, pick);
};

box.onkeydown = (event) => {
  if (event.isComposing) return;
  if (steer(event)) return event.preventDefault();
  if (event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    send();
  } else if (event.key === "Escape") {
    change(draft().editing ? EMPTY : { replyTo: null, file: null });
  } else if (event.key === "ArrowUp" && !box.value) {
    event.preventDefault();
    const own = messages().findLast((message) => message.from === seat.userId && message.text);
    if (own) startEdit(own);
  }
};

byId("composer").onsubmit = (event) => {
  event.preventDefault();
  send();
};

byId("menu").onclick = () => {
  if (suggesting()) return dismiss();
  box.focus();
  suggest("/", pick);
};

byId("attach").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  change({ file: target.files[0] });
  target.value = "";
};
