// A phone's keypad, and the memory that learns from what is typed.
//
// The pressed keys wait in their field. They are offered as whole words or, while a word is spelled, letter by letter.

PARTS.push((model) => {
  const [LIKELIEST, MOST_WHOLE, ALL] = [4, 8, 255];
  const MARKS = ".,?!";
  const [draft, keys, capital, spell] = ["draft", "keys", "capital", "spell"].map(byId);
  let words = [];
  let letters = [];

  const isOn = (toggle) => toggle.getAttribute("aria-pressed") === "true";
  const turn = (toggle, on) => toggle.setAttribute("aria-pressed", on);
  const spaced = (text) => (/\S$/.test(text) ? `${text} ` : text);
  const cased = (text) => (isOn(capital) ? capitalized(text) : text);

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

  // The letters of the first waiting key, the likeliest first.
  function findLetters() {
    const onKey = [...byId("keypad").querySelector(`[data-key="${keys.value[0]}"]`).dataset.letters];
    const likely = model.nextLetters(beforeLetter()).map(({ word }) => word);
    return [...new Set([...likely.filter((letter) => onKey.includes(letter)), ...onKey])];
  }

  function update(news = "") {
    words = [...new Set(findWords().map(({ word }) => cased(word)))];
    letters = keys.value && !words.length ? findLetters().map(cased) : [];
    const chips = [
      ...words.map((word) => chip(word, () => takeWord(word))),
      ...letters.map((letter) => chip(letter, () => takeLetter(letter))),
    ];
    replaceItems(byId("candidates"), chips, keys);
    byId("keypad-notes").textContent = news || hint();
    announce(`${draft.value} ${byId("keypad-notes").textContent} ${[...words, ...letters].join(", ")}`);
  }

  function hint() {
    if (isOn(spell)) return "Press a key, and choose its letter. 0 ends the word.";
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
    if (!begun) return `${spaced(draft.value)}${word} `;
    return `${model.normalize(draft.value).slice(0, -begun.length)}${likeBegun(word, begun)} `;
  }

  const takeWord = (word) => write(withWord(word));
  const takeLetter = (letter) => write(beforeLetter() + letter, { waiting: keys.value.slice(1), spelling: true });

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

  function erase() {
    if (keys.value) {
      keys.value = keys.value.slice(0, -1);
      return update();
    }
    write(draft.value.replace(isOn(spell) ? /.$/u : /\S*\s*$/, ""), { spelling: isOn(spell) });
  }

  function press(key) {
    if (key === "0") return takeFirst();
    if (key === "*") return erase();
    if (MARKS.includes(key)) return finish((line) => write(`${line}${key} `));
    keys.value += key;
    update();
  }

  // The memory passes over numbers and overlong words, so the page asks for each word to see what it has.
  function learn(line) {
    if (!line) return;
    model.learn(line);
    const tokens = model.read(line).map(({ text }) => text.trim());
    const typed = [...new Set(tokens.filter((token) => /[\p{L}\p{N}]/u.test(token)))];
    const isOffered = (token) =>
      model.suggest(token, ALL).some(({ word }) => word.toLowerCase() === token.toLowerCase());
    const [learned, refused] = [typed.filter(isOffered), typed.filter((token) => !isOffered(token))];
    const news = [
      learned.length && `Learned: ${learned.join(", ")}.`,
      refused.length && `Not learned: ${refused.join(", ")}. The memory keeps only words of ordinary length.`,
    ];
    write("", { news: news.filter(Boolean).join(" ") || "The line has no words to learn." });
  }

  // However they got into the field, its keys are pressed one by one. A space counts as 0, and # as a full stop.
  keys.addEventListener("input", () => {
    const typed = keys.value.replaceAll(" ", "0").replaceAll("#", ".");
    keys.value = "";
    update();
    for (const key of typed.replace(/[^0-9*.,?!]/g, "")) press(key);
  });
  // What is typed into the line takes the place of the waiting keys.
  draft.addEventListener("input", () => {
    keys.value = "";
    update();
  });
  for (const field of [draft, keys]) onEnter(field, () => finish(learn));
  byId("learn").addEventListener("click", () => finish(learn));
  byId("forget").addEventListener("click", () => {
    model.forget();
    update("The memory is empty again.");
  });
  for (const key of document.querySelectorAll("[data-key]"))
    key.addEventListener("click", () => press(key.dataset.key));
  for (const toggle of [capital, spell]) {
    toggle.addEventListener("click", () => {
      turn(toggle, !isOn(toggle));
      update();
    });
  }
  update();
});
