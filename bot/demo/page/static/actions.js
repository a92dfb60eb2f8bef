// What the visitor asks of the server, and the toasts and alerts that come back.

import { byId } from "./dom.js";
import { chatId, seat, update } from "./seat.js";

let toastTimer;

export function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 2500 + 40 * text.length);
}

/** The server's answer, or null once a toast has said what went wrong. */
export async function post(action, fields = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ user: seat.userId, chat: chatId(), ...fields })) {
    if (value) body.set(name, value);
  }
  try {
    const response = await fetch(`/${action}`, { method: "POST", body });
    if (response.ok) return await response.json();
    toast(await response.text());
  } catch {
    toast("That did not reach the demo.");
  }
  return null;
}

export async function tap(message, button) {
  const fields = { message: message.id, data: button.callback_data, label: button.text };
  const answer = await post("tap", fields);
  if (!answer?.text) return;
  if (answer.alert) {
    byId("alert-text").textContent = answer.text;
    byId("alert").showModal();
  } else {
    toast(answer.text);
  }
}

export function openLink(address) {
  const url = new URL(address, location);
  if (url.host === "t.me" && url.pathname === `/${seat.snapshot.bot.username}`) {
    if (url.searchParams.has("startgroup")) return toast("In Telegram this adds Quits to a group.");
    update({ inPrivate: true });
    post("say", { text: `/start ${url.searchParams.get("start") ?? ""}` });
  } else if (["http:", "https:"].includes(url.protocol)) {
    window.open(url, "_blank", "noopener,noreferrer");
  } else {
    toast("This link opens only in Telegram.");
  }
}

export function copy(text) {
  navigator.clipboard.writeText(text).then(
    () => toast("Copied"),
    () => toast("The browser would not copy that."),
  );
}
