// Who the visitor is, which chat is open, and the server's latest picture of all chats.

import { element } from "./dom.js";

export const seat = { snapshot: null, userId: null, groupId: null, inPrivate: false };
export const changes = new EventTarget();

export function update(fields) {
  Object.assign(seat, fields);
  changes.dispatchEvent(new Event("change"));
}

export const chatId = () => (seat.inPrivate ? seat.userId : seat.groupId);
export const messages = (id = chatId()) => seat.snapshot.chats[id].messages;
export const messageById = (id) => messages().find((message) => message.id === id);
export const menu = () => seat.snapshot.chats[chatId()].menus[seat.userId];
export const viewKey = (id = chatId()) => `${seat.userId} in ${id}`;

export const person = (id) => seat.snapshot.friends.find((user) => user.id === id) ?? seat.snapshot.bot;
export const tint = (user) => `tint-${seat.snapshot.friends.indexOf(user) % 4}`;

export function avatar(user) {
  if (user.is_bot) return element("img", { className: "avatar", src: "/static/icon.svg", alt: "" });
  const [initial] = user.first_name;
  return element("span", { className: `avatar ${tint(user)}`, ariaHidden: "true" }, initial);
}

export function summary(message) {
  if (message.joined.length) {
    return `${person(message.from).first_name} added ${message.joined.join(", ")}`;
  }
  if (message.text) return message.text.split("\n")[0];
  return message.file?.kind === "document" ? message.file.name : "Photo";
}
