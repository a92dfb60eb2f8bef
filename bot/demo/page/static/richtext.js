// Text and Telegram's entities, as nodes. Offsets count UTF-16 units, as JavaScript does.

import { copy, openLink, post } from "./actions.js";
import { element } from "./dom.js";

const TAGS = { bold: "strong", italic: "em", strikethrough: "s" };

export function richText(text, entities) {
  const waiting = [...entities];

  function nodesOf(start, end) {
    const nodes = [];
    while (waiting.length && waiting[0].offset < end) {
      const entity = waiting.shift();
      const from = Math.max(start, entity.offset);
      const to = Math.min(end, entity.offset + entity.length);
      nodes.push(text.slice(start, from), wrap(entity, text.slice(from, to), nodesOf(from, to)));
      start = to;
    }
    return [...nodes, text.slice(start, end)];
  }

  return nodesOf(0, text.length);
}

function wrap(entity, words, children) {
  const link = (onclick) => element("button", { className: "link", onclick }, ...children);
  switch (entity.type) {
    case "bot_command":
      return link(() => post("say", { text: words }));
    case "url":
    case "text_link":
      return link(() => openLink(entity.url ?? words));
    case "mention":
    case "text_mention":
    case "hashtag":
      return element("span", { className: "mention" }, ...children);
    case "code":
      return element("code", { title: "Copy", onclick: () => copy(words) }, ...children);
    default:
      return element(TAGS[entity.type] ?? "span", {}, ...children);
  }
}
