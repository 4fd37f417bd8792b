// A prompt, its continuation, and the likeliest next words.

PARTS.push((model) => {
  const [COMPLETIONS, BARS] = [3, 8];
  const STOPS = {
    length: "The line stops here because it has reached the length limit.",
    cycle: "The line stops here because at temperature 0 it would repeat itself for ever.",
    finished: "You have finished the line.",
  };
  const OFF_TOPIC = "The model knows nothing about that, so this sentence is about something else.";
  const ENDS_SENTENCE = /\p{Sentence_Terminal}\p{P}*$/u;
  const [prompt, seed, width, about] = ["prompt", "seed", "width", "about"].map(byId);
  const numbers = [...document.querySelectorAll("[data-most]")];
  let isFinished = false; // by a tap on a bar. A sentence that is finished by typing gets a reply instead

  const textOf = (tokens) => tokens.map(({ text }) => text).join("");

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
    const cells = [source, table ?? "none", table ? percentage(probability) : ""];
    const word = element("th", { scope: "row" }, element("bdi", { translate: "no" }, text.trim()));
    return element("tr", {}, word, ...cells.map((cell) => element("td", {}, cell)));
  }

  // Shows the prompt, and then either words that were drawn one by one, or stored phrases as { opener, ending }.
  function showLine(drawn, phrases = {}) {
    let tokens = model.read(prompt.value);
    const nodes = [element("span", { class: "typed" }, ...tokens.flatMap(marked)), ...drawn.flatMap(marked)];
    const rows = [...tokens.map((token) => row(token, "prompt")), ...drawn.map((token) => row(token, "drawn"))];
    for (const [name, text] of Object.entries(phrases).filter(([, text]) => text)) {
      nodes.push(text.startsWith(" ") ? " " : "", element("span", { class: name }, text.trimStart()));
      const before = tokens;
      tokens = model.read(textOf(before) + text);
      rows.push(...tokens.slice(before.length).map((token) => row(token, name)));
    }
    byId("line").replaceChildren(...nodes);
    byId("line-text").textContent = byId("line").textContent.trim();
    byId("word-by-word").replaceChildren(...rows);
  }

  function bar(label, { probability }, likeliest, action, attributes) {
    const share = element("span", { class: "share" }, percentage(probability));
    const made = button(action, { class: "bar", ...attributes }, label, " ", share);
    made.style.setProperty("--share", `${(100 * probability) / likeliest}%`);
    return element("li", {}, made);
  }

  // Shows the two phrases, and a menu of the endings that can take the second one's place.
  function showPhrases(opener, ending, endings) {
    showLine([], { opener, ending });
    const likeliest = Math.max(...endings.map(({ probability }) => probability));
    const bars = endings.map((other) => {
      const choose = () => {
        showPhrases(opener, other.text, endings);
        announce(byId("line-text").textContent);
      };
      const attributes = { "aria-current": other.text === ending };
      return bar(element("bdi", {}, other.text.trim()), other, likeliest, choose, attributes);
    });
    replaceItems(byId("endings"), bars);
    byId("joint").hidden = !bars.length;
  }

  function show({ words = [], joint }) {
    if (!joint) {
      byId("joint").hidden = true;
      return words.some(({ table }) => table) ? showLine(words) : showLine([], { phrase: textOf(words) });
    }
    const [opener, ending] = [words.slice(0, joint.at), words.slice(joint.at)].map(textOf);
    // An ending that holds the word which the line is about was sought, not drawn, so no other can take its place.
    const wanted = about.value.trim().toLowerCase();
    const isDrawn = joint.endings.some(({ text }) => text === ending) && opener.toLowerCase().includes(wanted);
    showPhrases(opener, ending, isDrawn ? joint.endings : []);
  }

  function showNextWords() {
    const guesses = model.nextWords(prompt.value, BARS);
    const bars = guesses.map((guess) => {
      const [word, typed] = [guess.text.trim(), prompt.value.trimEnd()];
      const line = (typed + guess.text).trimStart();
      const label = word ? element("bdi", { translate: "no" }, word) : element("i", {}, "line end");
      const attributes = {
        "data-table": SETTINGS.tags[guess.table],
        title: guess.table,
        "aria-label": `${MARK_NAMES.get(word) ?? label.textContent} ${percentage(guess.probability)}, ${guess.table}`,
      };
      return bar(label, guess, guesses[0].probability, () => type(line, !word || ENDS_SENTENCE.test(line)), attributes);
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

  // NaN if it is no number in the field's range, and undefined if the field may be empty and is.
  function numberIn(field) {
    const text = field.value.trim();
    if (!text && field.placeholder) return undefined;
    const form = field.inputMode === "decimal" ? /^(\d+[.,]?\d*|[.,]\d+)$/ : /^\d+$/;
    const number = form.test(text) ? Number(text.replace(",", ".")) : NaN;
    return number >= field.dataset.least && number <= field.dataset.most ? number : NaN;
  }

  // The model's line, or else a mistake and the field that it is in.
  function writeLine() {
    const field = numbers.find((field) => Number.isNaN(numberIn(field)));
    if (field) {
      const [name, { least, most }] = [field.labels[0].textContent.trim(), field.dataset];
      const kind = field.inputMode === "decimal" ? "number" : "whole number";
      return { field, mistake: `${name} takes a ${kind} from ${least} to ${most}.` };
    }
    if (isFinished) return { stop: "finished" };
    const sampling = Object.fromEntries(numbers.map((field) => [field.id, numberIn(field)]));
    try {
      return model.generate(prompt.value, { ...sampling, about: about.value })[0];
    } catch (error) {
      return { field: about.value ? about : width, mistake: mistakeIn(error) };
    }
  }

  function update() {
    const [last, line] = [model.read(prompt.value).at(-1), writeLine()];
    const unknown = last && !last.table && `The model does not know “${last.text.trim()}”.`;
    show(line);
    showNextWords();
    showCompletions();
    byId("line-notes").textContent = [line.offTopic ? OFF_TOPIC : unknown, STOPS[line.stop]].filter(Boolean).join(" ");
    announce(`${byId("line-text").textContent} ${byId("line-notes").textContent}`);
    showMistake(line.field ?? prompt, line.mistake);
  }

  // After a line that was finished from the bars, the next one starts afresh.
  function another() {
    seed.value = Number.isNaN(numberIn(seed)) ? seed.defaultValue : (numberIn(seed) + 1) >>> 0;
    type(isFinished ? "" : prompt.value);
  }

  for (const field of [about, ...numbers]) field.addEventListener("input", update);
  prompt.addEventListener("input", () => {
    isFinished = false;
    update();
  });
  onEnter(prompt, another);
  byId("another").addEventListener("click", another);
  update();
});
