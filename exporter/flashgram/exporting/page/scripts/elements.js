// What the parts of the page share. Text enters the document only as text nodes, never as HTML.

const byId = (id) => document.getElementById(id);

const SETTINGS = JSON.parse(byId("settings").textContent);
const MARK_NAMES = new Map(SETTINGS.markNames); // screen readers pass over a bare mark in silence
const PARTS = []; // each part adds a function that starts it, given the model

// The ES module calls this, with its `load`.
async function startPage(load) {
  try {
    const model = await load({ memory: SETTINGS.memoryBytes });
    for (const start of PARTS) start(model);
    byId("not-started").hidden = true;
    byId("parts").hidden = false;
  } catch (error) {
    byId("not-started").textContent = `This page cannot start (${error.message}). Try a newer browser, or a new copy.`;
  }
}

// The message of an error that the visitor can put right. Any other is a bug, and is thrown again.
function mistakeIn(error) {
  if (error.name !== "FlashgramError") throw error;
  return error.message;
}

// Marks the field, and puts the message right below it. Without a message, it only clears the section's last mistake.
function showMistake(field, message) {
  const section = field.closest("section");
  section.querySelector(".mistake")?.remove();
  section.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
  if (!message) return;
  field.setAttribute("aria-invalid", true);
  (field.closest("label") ?? field).after(element("p", { class: "mistake" }, message));
  announce(message);
}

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

const chip = (text, action) => element("li", {}, button(action, { dir: "auto" }, text));

// Replaces a list's items. If one had the focus, the item in its place gets it, or else the fallback.
function replaceItems(list, items, fallback = list) {
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  list.replaceChildren(...items);
  if (focused >= 0) (list.children[focused]?.querySelector("button") ?? fallback).focus({ preventScroll: true });
}

// What is tapped or typed in stays in its place on the screen, even if the text around it grows or shrinks.
for (const type of ["click", "input"]) {
  let held, top;
  const measure = ({ target }) => {
    held = target.closest("ol, ul") ?? target; // a list outlasts its items
    top = held.getBoundingClientRect().top;
    document.body.style.minHeight = `${scrollY + innerHeight}px`; // a page that got shorter would scroll back
  };
  addEventListener(type, measure, { capture: true });
  addEventListener(type, () => held.offsetParent && scrollBy(0, held.getBoundingClientRect().top - top));
}

// Rounded down, as a board does.
const percentage = (share) => (share < 0.001 ? "<0.1%" : `${(Math.floor(1000 * share) / 10).toFixed(1)}%`);

const ANNOUNCE_AFTER_MS = 600;
let announcement;

// For screen readers. It waits for a pause, so as not to talk over each key.
function announce(text) {
  if (byId("parts").hidden) return;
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
