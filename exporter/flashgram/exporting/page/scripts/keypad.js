// A phone's keypad, and the memory that learns from what is typed.

PARTS.push((kernel) => {
  const LIKELIEST = 4;
  const [draft, keys] = ["draft", "keys"].map(byId);
  const aboutMemory = byId("memory-notes").textContent;
  let words = [];

  // Without keys, the words complete what is being spelled in the line.
  const begun = () => (keys.value ? "" : kernel.unfinished(draft.value));

  // The likeliest words that begin with the keys, and then those that have no more keys, which may be far less likely.
  function findWords() {
    if (!keys.value) return kernel.complete(draft.value).slice(0, LIKELIEST);
    const [begin, whole] = [false, true].map((isWhole) => kernel.keypad(spaced(draft.value), keys.value, isWhole));
    return [...new Set([...begin.slice(0, LIKELIEST), ...whole])];
  }

  const spaced = (text) => (/\S$/.test(text) ? `${text} ` : text);

  function update(news = "") {
    words = findWords();
    const chips = words.map((word) =>
      element(
        "li",
        {},
        button(() => take(word), { dir: "auto" }, word),
      ),
    );
    const none = "No word has these keys. Spell it in the line, and press Learn.";
    if (keys.value && !words.length) chips.push(element("li", { class: "note", translate: "yes" }, none));
    replaceItems(byId("candidates"), chips, keys);
    if (!byId("parts").hidden) announce(`${news} ${words.join(", ") || (keys.value ? none : "")}`);
  }

  function write(text) {
    draft.value = text;
    draft.scrollLeft = draft.scrollWidth;
    keys.value = "";
    update(text);
  }

  function withWord(word) {
    const text = begun() ? normalized(draft.value).slice(0, -begun().length) : spaced(draft.value);
    return `${text}${word} `;
  }

  const take = (word) => write(withWord(word));

  // The line with the first word for the keys, if any are pressed.
  const settled = () => (keys.value && words.length ? withWord(words[0]) : draft.value);

  function press(key) {
    if (key === "0") return words.length ? take(words[0]) : keys.value || write(spaced(draft.value));
    if (key === "#") return write(`${settled().trimEnd()}. `);
    if (key === "*" && !keys.value) return write(draft.value.replace(/\S*\s*$/, ""));
    keys.value = key === "*" ? keys.value.slice(0, -1) : keys.value + key;
    update();
  }

  function learn() {
    const line = settled().trim();
    if (!line) return;
    kernel.learn(line);
    write("");
    tell(`Learned “${line}”. Its words now come sooner.`);
  }

  function tell(news) {
    byId("memory-notes").textContent = news;
    update(news);
  }

  // However they got into the field, its keys are pressed one by one. A space counts as 0.
  keys.addEventListener("input", () => {
    const typed = keys.value.replaceAll(" ", "0").replace(/[^0-9*#]/g, "");
    keys.value = "";
    update();
    for (const key of typed) press(key);
  });
  onEnter(keys, learn);
  draft.addEventListener("input", () => update());
  onEnter(draft, learn);
  byId("learn").addEventListener("click", learn);
  byId("forget").addEventListener("click", () => {
    kernel.forget();
    tell(`Forgotten. ${aboutMemory}`);
  });
  for (const key of byId("keypad").children) key.addEventListener("click", () => press(key.dataset.key));
  update();
});
