// A phone's keypad, and the memory that learns from what is typed.
//
// The pressed keys wait in their field. They are offered as whole words or, while a word is spelled, letter by letter.

const [LIKELIEST, MOST_WHOLE, ALL] = [4, 8, 255];
const MARKS = ".,?!";
const [draft, keys, capital, spell, notes] = ["draft", "keys", "capital", "spell", "keypad-notes"].map(byId);
let words = [];
let letters = [];

const isOn = (toggle) => toggle.getAttribute("aria-pressed") === "true";
const turn = (toggle, on) => toggle.setAttribute("aria-pressed", on);
const spaced = (text) => (/\S$/.test(text) ? `${text} ` : text);
const cased = (text) => (isOn(capital) ? text.replace(/^./u, (letter) => letter.toUpperCase()) : text);

// The likeliest words that begin with the keys, and then those that have no more keys, which may be far less likely.
// Without keys, they complete what is being spelled in the line.
function findWords() {
  if (!keys.value) return model.suggest(draft.value, LIKELIEST);
  if (isOn(spell)) return [];
  const before = spaced(draft.value);
  return [
    ...model.keypad(before, keys.value, LIKELIEST),
    ...model.keypad(before, keys.value, MOST_WHOLE, { whole: true }),
  ];
}

// The text that the next letter follows.
const beforeLetter = () => (isOn(spell) ? draft.value : spaced(draft.value));

// The letters of the first waiting key, the likeliest first. All the waiting keys, as a number, come before rare letters.
function findLetters() {
  const onKey = [...byId("keypad").querySelector(`[data-key="${keys.value[0]}"]`).dataset.letters];
  const likely = model.nextLetters(beforeLetter()).map(({ word }) => word);
  const plain = onKey.filter((letter) => /\p{ASCII}/u.test(letter));
  return [...new Set([...likely.filter((letter) => onKey.includes(letter)), ...plain, keys.value, ...onKey])];
}

function update(news = "") {
  words = [...new Set(findWords().map(({ word }) => cased(word)))];
  letters = keys.value && !words.length ? findLetters().map(cased) : [];
  const chips = [
    ...words.map((word) => chip(word, () => takeWord(word))),
    ...letters.map((letter) => chip(letter.trim() || "space", () => takeLetter(letter))),
  ];
  replaceItems(byId("candidates"), chips);
  notes.textContent = news || hint();
  announce(`${draft.value} ${notes.textContent} ${[...words, ...letters].join(", ")}`);
}

function hint() {
  if (isOn(spell)) return "Press a key, and choose its letter or digit. A space ends the word.";
  return letters.length ? "No word has these keys. Choose the first key’s letter, to spell it." : "";
}

function write(text, { waiting = "", spelling = false, news } = {}) {
  draft.value = text;
  draft.scrollLeft = draft.scrollWidth;
  keys.value = waiting;
  turn(capital, false);
  turn(spell, spelling);
  update(news);
}

function withWord(word) {
  const begun = keys.value ? "" : model.unfinished(draft.value);
  return `${begun ? model.normalize(draft.value).slice(0, -begun.length) : spaced(draft.value)}${word} `;
}

const takeWord = (word) => write(withWord(word));

function takeLetter(letter) {
  const waiting = letter === keys.value ? "" : keys.value.slice(1);
  write(letter === " " ? spaced(draft.value) : beforeLetter() + letter, { waiting, spelling: letter !== " " });
}

function takeFirst() {
  if (letters.length) return takeLetter(letters[0]);
  const endsWord = !keys.value && /\S$/.test(draft.value);
  return endsWord || !words.length ? write(spaced(draft.value)) : takeWord(words[0]);
}

// Gives the action the line, with the first word for any waiting keys. Keys without a word are never just dropped.
function finish(action) {
  if (letters.length) return update("Some keys are still waiting. Choose their letters, or delete them.");
  action((keys.value ? withWord(words[0]) : draft.value).trimEnd());
}

// Deletes a waiting key, or else a letter while spelling, or else the line's last mark or word.
function erase() {
  if (keys.value) {
    keys.value = keys.value.slice(0, -1);
    return update();
  }
  if (isOn(spell)) return write(draft.value.replace(/.$/u, ""), { spelling: true });
  write(spaced(draft.value.replace(/(\p{P}|\S*[^\s\p{P}])\s*$/u, "")));
}

function addMark(mark) {
  const isInNumber = isOn(spell) && /\d$/.test(draft.value) && ".,".includes(mark);
  finish((line) => write(isInNumber ? line + mark : `${line}${mark} `, { spelling: isInNumber }));
}

// 0 takes the first word. While a word is spelled or a number is typed, it is a key like any other.
function press(key) {
  const isSpelling = isOn(spell) || letters.length || (keys.value && /^\d/.test(words[0]));
  if (key === " " || (key === "0" && !isSpelling)) return takeFirst();
  if (key === "*") return erase();
  if (MARKS.includes(key)) return addMark(key);
  keys.value += key;
  update();
}

function isKnown(token) {
  return model.suggest(token, ALL).some(({ word }) => word.toLowerCase() === token.toLowerCase());
}

function whyRefused(token) {
  if (/^\p{N}/u.test(token)) return "a number";
  return encode(token).length > SETTINGS.longestWord ? "too long" : "not a word";
}

// The kernel does not say which words it has kept, so the page asks for each. It reads "late.see" as two words.
function learn(line) {
  if (!line) return;
  model.learn(line);
  const tokens = model.read(line).map(({ text }) => text.trim());
  const parts = tokens.flatMap((token) => (isKnown(token) ? token : token.split(/\.(?=\p{L})/u)));
  const typed = [...new Set(parts.filter((token) => /[\p{L}\p{N}]/u.test(token)))];
  const [learned, refused] = [typed.filter(isKnown), typed.filter((token) => !isKnown(token))];
  const news = [
    learned.length && `Learned: ${learned.join(", ")}.`,
    refused.length && `Not learned: ${refused.map((token) => `${token} (${whyRefused(token)})`).join(", ")}.`,
  ];
  write("", { news: news.filter(Boolean).join(" ") || "The line has no words to learn." });
}

// However they got into the field, its keys are pressed one by one. A # counts as a full stop.
keys.oninput = () => {
  const typed = keys.value.replaceAll("#", ".");
  keys.value = "";
  update();
  for (const key of typed.replace(/[^0-9*.,?! ]/g, "")) press(key);
};
// What is typed into the line takes the place of the waiting keys.
draft.oninput = () => {
  keys.value = "";
  update();
};
for (const field of [draft, keys]) onEnter(field, () => finish(learn));
byId("learn").onclick = () => finish(learn);
byId("forget").onclick = () => {
  model.forget();
  update("The memory is empty again.");
};
for (const key of document.querySelectorAll("[data-key]")) key.onclick = () => press(key.dataset.key);
capital.onclick = spell.onclick = ({ currentTarget: toggle }) => {
  turn(toggle, !isOn(toggle));
  update();
};
update();
