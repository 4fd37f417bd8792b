// What the parts of the page share. Text enters the document only as text nodes, never as HTML.

const PARTS = []; // each part adds a function that starts it, given the kernel

const byId = (id) => document.getElementById(id);

function element(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  made.append(...children);
  return made;
}

function button(action, attributes, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

// Replaces a list's items. If one had the keyboard's focus, the one in its place gets it, or else `fallback`.
function replaceItems(list, items, fallback) {
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  list.replaceChildren(...items);
  if (focused >= 0) (list.children[focused]?.querySelector("button") ?? fallback).focus();
}

// Rounded down, as a board does.
const percentage = (share) => (share < 0.001 ? "<0.1%" : `${(Math.floor(1000 * share) / 10).toFixed(1)}%`);

const capitalized = (word) => word.replace(/^./u, (letter) => letter.toUpperCase());

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const ANNOUNCE_AFTER_MS = 600;
let announcement;

// For screen readers. It waits for a pause, so as not to talk over each key.
function announce(text) {
  clearTimeout(announcement);
  byId("announcer").textContent = "";
  announcement = setTimeout(() => (byId("announcer").textContent = text), ANNOUNCE_AFTER_MS);
}

// Enter in a field, unless it confirms a word of an input method.
function onEnter(field, action) {
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) action();
  });
}
