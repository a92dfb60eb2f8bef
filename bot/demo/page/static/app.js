// The frame around the messages, and the stream that keeps the page up to date.

import { post } from "./actions.js";
import { drawComposer } from "./composer.js";
import { byId, element, redraw } from "./dom.js";
import { drawLog } from "./log.js";
import { avatar, changes, chatId, messages, seat, summary, tint, update, viewKey } from "./seat.js";
import { drawTour } from "./tour.js";

const lastRead = new Map();

function drawFriends() {
  const { friends } = seat.snapshot;
  redraw(byId("friends"), friends, () =>
    friends.map((friend) =>
      element(
        "label",
        { className: tint(friend) },
        element("input", {
          type: "radio",
          name: "friend",
          value: friend.id,
          onchange: () => update({ userId: friend.id }),
        }),
        avatar(friend),
        friend.first_name,
      ),
    ),
  );
  byId("friends").querySelector(`[value="${seat.userId}"]`).checked = true;
}

function describe(id) {
  const { bot, groups, friends } = seat.snapshot;
  const group = groups.find((each) => each.id === id);
  if (!group) return { face: avatar(bot), title: bot.first_name, about: "Private chat" };
  const names = [...friends, bot].map((user) => user.first_name);
  const face = emblem(group === groups[0] ? "🧳" : "👥");
  return { face, title: group.title, about: names.join(", ") };
}

function emblem(symbol) {
  return element("span", { className: "avatar group", ariaHidden: "true" }, symbol);
}

function unread(id) {
  const key = viewKey(id);
  const all = messages(id);
  // What was said in a group before the visitor came is not news.
  if (id === chatId() || !(id === seat.userId || lastRead.has(key))) {
    lastRead.set(key, all.at(-1)?.id);
  }
  return all.filter((message) => message.id > (lastRead.get(key) ?? 0)).length;
}

function caption({ face, title }, words) {
  return [face, element("div", {}, element("b", {}, title), element("span", {}, words))];
}

function openChat(id) {
  update(id === seat.userId ? { inPrivate: true } : { inPrivate: false, groupId: id });
}

function drawChats() {
  const tabs = [...seat.snapshot.groups.map((group) => group.id), seat.userId].map((id) => {
    const last = messages(id).at(-1);
    return { id, count: unread(id), words: last ? summary(last) : "Private chat" };
  });
  redraw(byId("chats"), [tabs, chatId()], () => [
    ...tabs.map(({ id, count, words }) =>
      element(
        "button",
        { title: describe(id).title, ariaCurrent: id === chatId(), onclick: () => openChat(id) },
        ...caption(describe(id), words),
        count && element("i", { className: "badge", ariaLabel: `${count} unread` }, count),
      ),
    ),
    element(
      "button",
      { id: "new-group", title: "New group", onclick: () => post("group") },
      ...caption({ face: emblem("+"), title: "New group" }, "Start with empty books"),
    ),
  ]);
  const open = describe(chatId());
  redraw(byId("heading"), open.title, () => caption(open, open.about));
}

function drawClock() {
  const parts = { weekday: "short", day: "numeric", month: "short" };
  byId("today").textContent = new Date(seat.snapshot.now * 1000).toLocaleDateString("en-GB", parts);
}

for (const draw of [drawFriends, drawChats, drawClock, drawTour, drawComposer, drawLog]) {
  changes.addEventListener("change", draw);
}

byId("skip").onclick = async ({ currentTarget: button }) => {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  await post("skip");
  button.ariaBusy = null;
};

document.addEventListener("keydown", (event) => {
  const friend = seat.snapshot?.friends[event.code?.replace("Digit", "") - 1];
  // Some keyboards type @ or # with Alt and a digit, and that must stay text.
  if (event.altKey && friend && !/[@#€£]/.test(event.key)) {
    event.preventDefault();
    update({ userId: friend.id });
  } else if (event.key === "/") {
    byId("text").focus();
  }
});

const stream = new EventSource("/events");
stream.onerror = () => (byId("offline").hidden = false);
stream.onmessage = ({ data }) => {
  // A demo that was started again has other messages under the same ids.
  if (seat.snapshot && !byId("offline").hidden) return location.reload();
  byId("offline").hidden = true;
  const snapshot = JSON.parse(data);
  const userId = seat.userId ?? snapshot.friends[0].id;
  // A group that has just been made opens at once.
  const isNew = snapshot.groups.length !== seat.snapshot?.groups.length;
  const opened = isNew ? { groupId: snapshot.groups.at(-1).id, inPrivate: false } : {};
  update({ snapshot, userId, ...opened });
};
