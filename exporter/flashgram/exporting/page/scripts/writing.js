// A prompt, its continuation, and the likeliest next words.

PARTS.push((kernel) => {
  const COMPLETIONS = 3;
  const ENDINGS = {
    length: "The line stops here because it has reached the length limit.",
    cycle: "The line stops here because at temperature 0 it would repeat itself for ever.",
    noSentence: "No whole sentence was found for these settings. Allow more width or more tries.",
    lacksWord: "The model lacks the word that the line is to be about.",
  };
  // Screen readers pass over these marks in silence.
  const SPOKEN = new Map([
    [".", "full stop"],
    [",", "comma"],
    [":", "colon"],
    [";", "semicolon"],
    ["?", "question mark"],
    ["!", "exclamation mark"],
  ]);
  const prompt = byId("prompt");
  const [seed, temperature, tries, width, about] = ["seed", "temperature", "tries", "width", "about"].map(byId);
  const numbers = [seed, temperature, tries, width];

  // Spaces the kernel's text, which brings its own space or is glued on, to follow what is typed.
  const following = (typed, text) => (/\S$/.test(typed) ? text : text.replace(/^ /, ""));

  const isInRange = ({ valueAsNumber, min, max }) => valueAsNumber >= Number(min) && valueAsNumber <= Number(max);

  function type(text) {
    prompt.value = text;
    prompt.scrollLeft = prompt.scrollWidth;
    update();
  }

  // A mark that closes a bracket or quote of the prompt comes from no table.
  function marked({ text, table, probability }) {
    if (!table) return text;
    const word = text.replace(/^ /, "");
    const title = `${table.label}, ${percentage(probability)}`;
    return element("span", { class: word.length > 1 ? "word" : "word narrow", "data-table": table.tag, title }, word);
  }

  function showLine(words) {
    const shown = words.flatMap((word) => [word.text.startsWith(" ") ? " " : "", marked(word)]);
    const typed = prompt.value.trim();
    byId("line").replaceChildren(element("span", { class: "typed" }, typed), ...shown);
    byId("line-text").textContent = typed + following(typed, words.map((word) => word.text).join(""));
    byId("word-by-word").replaceChildren(
      ...words
        .filter((word) => word.table)
        .map(({ text, table, probability }) =>
          element(
            "tr",
            {},
            element("th", { scope: "row" }, element("bdi", { translate: "no" }, text.trim())),
            element("td", {}, table.label),
            element("td", {}, percentage(probability)),
          ),
        ),
    );
  }

  function showNextWords() {
    const guesses = kernel.next(prompt.value);
    const bars = guesses.map(({ text, table, probability }) => {
      const label = [
        text ? element("bdi", { translate: "no" }, text.trim()) : element("i", {}, "end of the line"),
        " ",
        element("span", { class: "share" }, percentage(probability)),
      ];
      const attributes = { class: "bar", "data-table": table.tag, title: table.label };
      const name = `${SPOKEN.get(text.trim()) ?? text.trim()} ${percentage(probability)}, ${table.label}`;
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
    const begun = kernel.unfinished(prompt.value);
    const before = normalized(prompt.value).slice(0, -begun.length);
    const words = begun ? kernel.complete(prompt.value) : [];
    const chips = words
      .map((word) => (/^\p{Lu}/u.test(begun) ? capitalized(word) : word))
      .filter((word) => word !== begun)
      .slice(0, COMPLETIONS)
      .map((word) =>
        element(
          "li",
          {},
          button(() => type(`${before}${word} `), { dir: "auto" }, word),
        ),
      );
    replaceItems(byId("completions"), chips, prompt);
  }

  // A message for the first setting that is out of range.
  function mistake() {
    // The temperature's arrows go in tenths, but any number between may be typed.
    const isWrong = (field) => !field.validity.valid && !(field === temperature && isInRange(field));
    for (const field of numbers) field.setAttribute("aria-invalid", isWrong(field));
    return numbers.find(isWrong)?.dataset.mistake;
  }

  function update() {
    const wrong = mistake();
    const settings = { about: about.value };
    for (const field of numbers) settings[field.id] = field.valueAsNumber || 0;
    const { words, ending } = wrong ? { words: [] } : kernel.line(prompt.value, settings);
    const unknown = kernel.unknown(prompt.value);
    const notes = [wrong, unknown && `The model does not know “${unknown}”.`, ENDINGS[ending]];
    showLine(words);
    showNextWords();
    showCompletions();
    byId("line-notes").textContent = notes.filter(Boolean).join(" ");
    if (!byId("parts").hidden) announce(`${byId("line-text").textContent} ${byId("line-notes").textContent}`);
  }

  function another() {
    seed.value = seed.validity.valid ? (seed.valueAsNumber + 1) >>> 0 : seed.defaultValue;
    update();
  }

  for (const field of [prompt, about, ...numbers]) field.addEventListener("input", update);
  onEnter(prompt, another);
  byId("another").addEventListener("click", another);
  update();
});
