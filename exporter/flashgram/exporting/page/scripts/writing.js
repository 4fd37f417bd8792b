// A prompt, its continuation, and the likeliest next words.

PARTS.push((model) => {
  const [COMPLETIONS, BARS] = [3, 8];
  const STOPS = {
    length: "The line stops here because it has reached the length limit.",
    cycle: "The line stops here because at temperature 0 it would repeat itself for ever.",
  };
  const OFF_TOPIC = "The model knows nothing about that, so this sentence is about something else.";
  // Screen readers pass over these marks in silence.
  const SPOKEN = new Map([
    [".", "full stop"],
    [",", "comma"],
    [":", "colon"],
    [";", "semicolon"],
    ["?", "question mark"],
    ["!", "exclamation mark"],
  ]);
  const [prompt, seed, about] = ["prompt", "seed", "about"].map(byId);
  const numbers = ["seed", "temperature", "tries", "width"].map(byId);

  // Spaces the model's text, which brings its own space or is glued on, to follow what is typed.
  const following = (typed, text) => (typed ? text : text.trimStart());
  const textOf = (tokens) => tokens.map(({ text }) => text).join("");

  function type(text) {
    prompt.value = text;
    prompt.scrollLeft = prompt.scrollWidth;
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

  function row({ text, table, probability }) {
    const word = element("th", { scope: "row" }, element("bdi", { translate: "no" }, text.trim()));
    return element("tr", {}, word, element("td", {}, table), element("td", {}, percentage(probability)));
  }

  // Words from stored phrases have no table. Each phrase is marked as a whole.
  function written({ words = [], joint }) {
    if (!joint) return words.flatMap(marked);
    const phrases = { opener: textOf(words.slice(0, joint.at)), ending: textOf(words.slice(joint.at)) };
    return Object.entries(phrases)
      .filter(([, text]) => text)
      .flatMap(([name, text]) => [text.startsWith(" ") ? " " : "", element("span", { class: name }, text.trimStart())]);
  }

  function showLine(typed, line) {
    const tokens = [...typed, ...(line.words ?? [])];
    byId("line").replaceChildren(element("span", { class: "typed" }, ...typed.flatMap(marked)), ...written(line));
    byId("line-text").textContent = textOf(tokens).trim();
    byId("word-by-word").replaceChildren(...tokens.filter(({ table }) => table).map(row));
  }

  function showEndings({ words, joint }) {
    byId("joint").hidden = !joint;
    if (!joint) return;
    const chosen = textOf(words.slice(joint.at));
    const items = joint.endings.map(({ text, probability }) => {
      const share = element("span", { class: "share" }, percentage(probability));
      return element("li", { "aria-current": chosen.startsWith(text) }, element("bdi", {}, text.trim()), " ", share);
    });
    byId("endings").replaceChildren(...items);
    const current = byId("endings").querySelector("[aria-current=true]");
    byId("endings").scrollTop = (current?.offsetTop ?? 0) - byId("endings").clientHeight / 2;
  }

  function showNextWords() {
    const guesses = model.nextWords(prompt.value, BARS);
    const bars = guesses.map(({ text, table, probability }) => {
      const label = [
        text ? element("bdi", { translate: "no" }, text.trim()) : element("i", {}, "line end"),
        " ",
        element("span", { class: "share" }, percentage(probability)),
      ];
      const attributes = { class: "bar", "data-table": SETTINGS.tags[table], title: table };
      const name = `${SPOKEN.get(text.trim()) ?? text.trim()} ${percentage(probability)}, ${table}`;
      const take = () => type(prompt.value.trimEnd() + following(prompt.value.trimEnd(), text));
      const bar = text
        ? button(take, { ...attributes, "aria-label": name }, ...label)
        : element("div", attributes, ...label);
      bar.style.setProperty("--share", `${(100 * probability) / guesses[0].probability}%`);
      return element("li", {}, bar);
    });
    replaceItems(byId("next-words"), bars, prompt);
  }

  function showCompletions() {
    const begun = model.unfinished(prompt.value);
    const before = model.normalize(prompt.value).slice(0, -begun.length);
    const chips = (begun ? model.suggest(prompt.value, COMPLETIONS + 1) : [])
      .map(({ word }) => likeBegun(word, begun))
      .filter((word) => word !== begun)
      .slice(0, COMPLETIONS)
      .map((word) => chip(word, () => type(`${before}${word} `)));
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

  function mistakeInSettings() {
    const wrong = numbers.filter((field) => Number.isNaN(numberIn(field)));
    for (const field of numbers) field.setAttribute("aria-invalid", wrong.includes(field));
    if (!wrong.length) return undefined;
    const [{ id, inputMode, dataset }] = wrong;
    const kind = inputMode === "decimal" ? "number" : "whole number";
    return `${capitalized(id)} takes a ${kind} from ${dataset.least} to ${dataset.most}.`;
  }

  // The model's line, or else the mistake that stands in its way.
  function writeLine() {
    const mistake = mistakeInSettings();
    if (mistake) return { mistake };
    const sampling = Object.fromEntries(numbers.map((field) => [field.id, numberIn(field)]));
    try {
      return model.generate(prompt.value, { ...sampling, about: about.value })[0];
    } catch (error) {
      return { mistake: mistakeIn(error) };
    }
  }

  function update() {
    const [typed, line] = [model.read(prompt.value), writeLine()];
    const last = typed.at(-1);
    const unknown = last && !last.table && `The model does not know “${last.text.trim()}”.`;
    const notes = [line.offTopic ? OFF_TOPIC : unknown, STOPS[line.stop]];
    showLine(typed, line);
    showEndings(line);
    showNextWords();
    showCompletions();
    byId("line-notes").textContent = line.mistake ?? notes.filter(Boolean).join(" ");
    byId("line-notes").classList.toggle("mistake", Boolean(line.mistake));
    announce(`${byId("line-text").textContent} ${byId("line-notes").textContent}`);
  }

  function another() {
    seed.value = Number.isNaN(numberIn(seed)) ? seed.defaultValue : (numberIn(seed) + 1) >>> 0;
    update();
  }

  for (const field of [prompt, about, ...numbers]) field.addEventListener("input", update);
  onEnter(prompt, another);
  byId("another").addEventListener("click", another);
  update();
});
