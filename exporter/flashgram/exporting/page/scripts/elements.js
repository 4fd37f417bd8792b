// What the parts of the page share. This follows the ES module in one script, so it sees that module's names too.
// Text enters the document only as text nodes, never as HTML.

const byId = (id) => document.getElementById(id);
const model = await load({ memory: SETTINGS.memoryBytes });

function element(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  made.append(...children);
  return made;
}

// A list's item that holds one button.
function choice(action, attributes, ...children) {
  const button = element("button", attributes, ...children);
  button.onclick = action;
  return element("li", {}, button);
}

const chip = (text, action) => choice(action, { dir: "auto" }, text);

// Replaces a list's items. If one had the focus, the item in its place gets it, or else the fallback.
function replaceItems(list, items, fallback = list) {
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  list.replaceChildren(...items);
  if (focused >= 0) (list.children[focused]?.firstChild ?? fallback).focus({ preventScroll: true });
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
  field.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && action());
}

const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
