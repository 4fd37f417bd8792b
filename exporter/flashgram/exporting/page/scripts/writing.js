// A prompt, its continuation, and the likeliest next words.

const [COMPLETIONS, BARS] = [3, 8];
const STOPS = {
  length: "The line stops here because it has reached the length limit.",
  cycle: "The line stops here because at temperature 0 it would repeat itself for ever.",
  finished: "You have finished the line.",
};
const OFF_TOPIC = "The model knows nothing about that, so this sentence is about something else.";
const ENDS_SENTENCE = /\p{Sentence_Terminal}\p{P}*$/u;
const [prompt, seed, about, line, notes] = ["prompt", "seed", "about", "line", "line-notes"].map(byId);
const numbers = [...document.querySelectorAll(".settings [inputmode]")];
let isFinished = false; // by a tap on a bar. A sentence that is finished by typing gets a reply instead

// Rounded down, as a board does.
const percentage = (share) => (share < 0.001 ? "<0.1%" : `${(Math.floor(1000 * share) / 10).toFixed(1)}%`);

function type(text, finishes = false) {
  prompt.value = text;
  prompt.scrollLeft = prompt.scrollWidth;
  isFinished = finishes;
  update();
}

// A token with the tag of its table. An unknown word has none, nor has a mark that closes a bracket of the prompt.
function marked({ text, table, probability }) {
  if (!table) return [text];
  const word = text.trimStart();
  const attributes = {
    class: word.length > 1 ? "word" : "word narrow",
    "data-table": SETTINGS.tags[table],
    title: `${table}, ${percentage(probability)}`,
  };
  return [word === text ? "" : " ", element("span", attributes, word)];
}

function row({ text, table, probability }, source) {
  const cells = [source, table ?? "none", table ? percentage(probability) : ""].map((cell) => element("td", {}, cell));
  return element("tr", {}, element("th", { scope: "row", dir: "auto", translate: "no" }, text.trim()), ...cells);
}

function bar(label, { probability }, all, action, attributes) {
  const share = element("span", { class: "share" }, percentage(probability));
  const item = choice(action, { class: "bar", ...attributes }, label, " ", share);
  item.style.setProperty("--share", `${(100 * probability) / Math.max(...all.map((each) => each.probability))}%`);
  return item;
}

// Shows the prompt, and then either words that were drawn one by one, or stored phrases such as { opener, ending }.
// The other `endings` become a menu.
function showLine(drawn, phrases = {}, endings = []) {
  let tokens = model.read(prompt.value);
  const rows = [...tokens.map((token) => row(token, "prompt")), ...drawn.map((token) => row(token, "drawn"))];
  line.replaceChildren(element("span", { class: "typed" }, ...tokens.flatMap(marked)), ...drawn.flatMap(marked));
  for (const [name, text] of Object.entries(phrases).filter(([, text]) => text)) {
    line.append(text.startsWith(" ") ? " " : "", element("span", { class: name }, text.trimStart()));
    tokens = model.read(textOf(tokens) + text);
    rows.push(...tokens.slice(rows.length).map((token) => row(token, name)));
  }
  byId("word-by-word").replaceChildren(...rows);
  announce(`${line.textContent} ${notes.textContent}`);

  const bars = endings.map((other) => {
    const choose = () => showLine([], { ...phrases, ending: other.text }, endings);
    const attributes = { "aria-current": other.text === phrases.ending };
    return bar(element("bdi", {}, other.text.trim()), other, endings, choose, attributes);
  });
  replaceItems(byId("endings"), bars);
  byId("joint").hidden = !bars.length;
}

function show({ words = [], joint }) {
  if (!joint) return words.some(({ table }) => table) ? showLine(words) : showLine([], { phrase: textOf(words) });
  const [opener, ending] = [words.slice(0, joint.at), words.slice(joint.at)].map(textOf);
  // An ending that holds the word which the line is about was sought, not drawn, so no other can take its place.
  const wanted = about.value.trim().toLowerCase();
  const isDrawn = joint.endings.some(({ text }) => text === ending) && opener.toLowerCase().includes(wanted);
  showLine([], { opener, ending }, isDrawn ? joint.endings : []);
}

function showNextWords() {
  const bars = model.nextWords(prompt.value, BARS).map((guess, _, all) => {
    const [word, longer] = [guess.text.trim(), (prompt.value.trimEnd() + guess.text).trimStart()];
    const label = word ? element("bdi", { translate: "no" }, word) : element("i", {}, "line end");
    const name = new Map(SETTINGS.markNames).get(word) ?? label.textContent; // screen readers pass over a bare mark
    const attributes = {
      "data-table": SETTINGS.tags[guess.table],
      title: guess.table,
      "aria-label": `${name} ${percentage(guess.probability)}, ${guess.table}`,
    };
    return bar(label, guess, all, () => type(longer, !word || ENDS_SENTENCE.test(longer)), attributes);
  });
  replaceItems(byId("next-words"), bars);
}

function showCompletions() {
  const begun = model.unfinished(prompt.value);
  const before = model.normalize(prompt.value).slice(0, -begun.length);
  const chips = (begun ? model.suggest(prompt.value, COMPLETIONS + 1) : [])
    .filter(({ word }) => word !== begun)
    .slice(0, COMPLETIONS)
    .map(({ word }) => chip(word, () => type(`${before}${word} `)));
  replaceItems(byId("completions"), chips, prompt);
}

// The model's line, or else a mistake and the field that it is in. An empty field leaves its setting to the model.
function writeLine() {
  const sampling = { about: about.value, count: isFinished ? 0 : 1 };
  for (const { id, value } of numbers.filter((field) => field.value.trim())) {
    const number = Number(value.replace(",", "."));
    sampling[id] = Number.isNaN(number) ? value : number;
  }
  try {
    return model.generate(prompt.value, sampling)[0] ?? { stop: "finished" };
  } catch ({ message, cause }) {
    const field = byId(cause ?? (about.value ? "about" : "width"));
    return { field, mistake: cause ? message.replace(cause, field.labels[0].textContent.trim()) : message };
  }
}

function update() {
  const [last, written] = [model.read(prompt.value).at(-1), writeLine()];
  const unknown = last && !last.table && `The model does not know “${last.text.trim()}”.`;
  notes.textContent = [written.offTopic ? OFF_TOPIC : unknown, STOPS[written.stop]].filter(Boolean).join(" ");
  show(written);
  showNextWords();
  showCompletions();
  showMistake(written.field ?? prompt, written.mistake);
}

// After a line that was finished from the bars, the next one starts afresh.
function another() {
  seed.value = (Number(seed.value) + 1) >>> 0;
  type(isFinished ? "" : prompt.value);
}

for (const field of [about, ...numbers]) field.oninput = update;
prompt.oninput = () => {
  isFinished = false;
  update();
};
onEnter(prompt, another);
byId("another").onclick = another;
update();
