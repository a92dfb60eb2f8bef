// Text and Telegram's entities, as nodes. Offsets count UTF-16 units, as JavaScript does.

import { copy, openLink, post } from "./actions.js";
import { element } from "./dom.js";
import { seat } from "./seat.js";

const TAGS = {
  bold: "strong",
  italic: "em",
  underline: "u",
  strikethrough: "s",
  pre: "pre",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};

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
    case "spoiler":
      return element("span", { className: "spoiler", tabIndex: 0 }, ...children);
    case "date_time":
      return element("time", {}, ...(entity.date_time_format ? [moment(entity)] : children));
    default:
      return element(TAGS[entity.type] ?? "span", {}, ...children);
  }
}

function moment({ unix_time: seconds, date_time_format: format }) {
  if (format === "r") {
    const ahead = seconds - seat.snapshot.now;
    const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
    const [unit, size] = units.find(([, size]) => Math.abs(ahead) >= size) ?? units.at(-1);
    return new Intl.RelativeTimeFormat("en").format(Math.round(ahead / size), unit);
  }
  return new Date(seconds * 1000).toLocaleString("en-GB", {
    ...(format.includes("w") && { weekday: "short" }),
    ...(/d/i.test(format) && { day: "numeric", month: format.includes("D") ? "long" : "short" }),
    ...(/t/i.test(format) && { hour: "2-digit", minute: "2-digit" }),
    ...(format.includes("T") && { second: "2-digit" }),
  });
}
