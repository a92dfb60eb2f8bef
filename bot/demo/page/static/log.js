// The messages of the open chat. A message keeps its node, and is redrawn in place.

import { copy, openLink, post, tap } from "./actions.js";
import { startEdit, startReply } from "./composer.js";
import { byId, element, icon, iconButton, redraw, replay } from "./dom.js";
import { richText } from "./richtext.js";
import { avatar, messageById, messages, person, seat, summary, tint, viewKey } from "./seat.js";

const log = byId("log");
const scroller = byId("scroller");
const rows = new Map();
let shownView;
let following = true;

const toEnd = () => (scroller.scrollTop = scroller.scrollHeight);
const resized = new ResizeObserver(() => following && toEnd());
resized.observe(log);
resized.observe(scroller);

// Only moving up stops the following: content that grows must not.
let lastTop = 0;
scroller.addEventListener("scroll", () => {
  const { scrollHeight, scrollTop, clientHeight } = scroller;
  if (scrollHeight - scrollTop - clientHeight < 40) following = true;
  else if (scrollTop < lastTop) following = false;
  lastTop = scrollTop;
});

export function drawLog() {
  const all = messages();
  const live = shownView === viewKey();
  if (!live) {
    shownView = viewKey();
    following = true;
    rows.clear();
    log.replaceChildren(...(seat.inPrivate && !all.length ? [invitation()] : []));
  }
  if (all.length) log.querySelector(".invitation")?.remove();
  for (const [id, row] of rows) {
    if (!messageById(id)) row.remove();
  }
  all.forEach((message, index) => drawRow(message, all[index - 1], live));
  if (following) toEnd();
}

export function reveal(messageId) {
  const row = rows.get(messageId);
  row.scrollIntoView({ block: "center" });
  replay(row, "changed");
  return row;
}

function drawRow(message, previous, live) {
  const isNew = !rows.has(message.id);
  if (isNew) rows.set(message.id, log.appendChild(element("div", { className: "row" })));
  const row = rows.get(message.id);
  const newDay = !previous || day(previous.date) !== day(message.date);
  const opensRun = newDay || previous.from !== message.from || previous.joined.length > 0;
  const replied = messageById(message.replyTo);
  const content = [message, newDay, opensRun, replied && summary(replied), day(seat.snapshot.now)];
  redraw(row, content, () => [
    newDay && element("p", { className: "divider" }, day(message.date)),
    message.joined.length
      ? element("p", { className: "divider" }, summary(message))
      : article(message, replied, opensRun),
  ]);
  const version = JSON.stringify([message.text, message.keyboard]);
  if (live && version !== row.version) replay(row, isNew ? "arrived" : "changed");
  row.version = version;
  if (isNew && message.from === seat.userId) following = true;
}

function article(message, replied, opensRun) {
  const sender = person(message.from);
  const mine = sender.id === seat.userId;
  const named = opensRun && !mine && !seat.inPrivate;
  const bubble = element(
    "div",
    { className: "bubble" },
    named && element("b", { className: `name ${tint(sender)}` }, sender.first_name),
    replied && quote(replied),
    message.file && attachment(message.file),
    element("div", { className: "words" }, ...richText(message.text, message.entities)),
  );
  const stamp = `${message.edited && !sender.is_bot ? "edited " : ""}${timeOfDay(message.date)}`;
  bubble.querySelector(".words").append(element("time", { className: "stamp" }, stamp));
  return element(
    "article",
    {
      className: `message ${mine ? "mine" : "theirs"} ${opensRun ? "opens" : ""}`,
      ariaLabel: sender.first_name,
    },
    !mine && !seat.inPrivate && element("div", { className: "face" }, named && avatar(sender)),
    element("div", { className: "card" }, bubble, ...message.keyboard.map(keyRow(message))),
    element(
      "div",
      { className: "tools" },
      iconButton("reply", "Reply", () => startReply(message)),
      mine && iconButton("edit", "Edit", () => startEdit(message)),
    ),
  );
}

function quote(replied) {
  const sender = person(replied.from);
  return element(
    "button",
    { className: `quote ${tint(sender)}`, tabIndex: -1, onclick: () => reveal(replied.id) },
    element("b", {}, sender.first_name),
    element("span", {}, summary(replied)),
  );
}

function attachment(file) {
  const href = `/files/${file.id}`;
  if (file.kind === "photo") {
    const picture = element("img", { src: href, alt: "Photo" });
    return element("a", { className: "photo", href, target: "_blank" }, picture);
  }
  const size = `${Math.ceil(file.size / 1024).toLocaleString("en")} KB`;
  return element(
    "a",
    { className: "document", href, download: file.name },
    icon("file"),
    element("span", {}, element("b", {}, file.name), element("small", {}, size)),
  );
}

const keyRow = (message) => (buttons) =>
  element("div", { className: "key-row" }, ...buttons.map((button) => key(message, button)));

function key(message, button) {
  const className = `key ${button.style ?? ""}`;
  const node = element("button", { className, name: button.text }, button.text);
  if (button.url || button.copy_text) node.append(icon(button.url ? "link" : "copy"));
  node.onclick = async () => {
    if (button.url) return openLink(button.url);
    if (button.copy_text) return copy(button.copy_text.text);
    node.ariaBusy = "true";
    await tap(message, button);
    node.ariaBusy = null;
  };
  return node;
}

function invitation() {
  const start = () => post("say", { text: "/start" });
  return element(
    "div",
    { className: "invitation" },
    avatar(seat.snapshot.bot),
    element("p", {}, `Quits can write to ${person(seat.userId).first_name} here once started.`),
    element("button", { className: "solid", onclick: start }, "Start"),
  );
}

const day = (seconds) =>
  new Date(seconds * 1000).toLocaleDateString("en-GB", {
    weekday: "long",
    day: "numeric",
    month: "long",
  });

const timeOfDay = (seconds) =>
  new Date(seconds * 1000).toLocaleTimeString("en-GB", { timeStyle: "short" });
