// Questions to a model for answers, and its cards.

PARTS.push((model) => {
  const TOPICS = 8;
  const [question, card] = ["question", "card"].map(byId);
  let hidden; // the card whose sentence is still to be shown

  function show(id, { topic, sentence }) {
    byId(id).replaceChildren(topic && element("b", {}, `${topic} `), sentence);
    announce(byId(id).textContent);
  }

  function ask() {
    if (!question.value.trim()) return;
    show("answer", model.ask(question.value) ?? { topic: "", sentence: "It knows nothing about that." });
  }

  function askAbout(topic) {
    question.value = topic;
    ask();
  }

  // In "What is a volt", the topic may begin at any word. The longest match counts. A finished question gets none.
  function showTopics() {
    const words = question.value.includes("?") ? [] : question.value.trim().split(/\s+/);
    const matches = words.map((_, at) => model.suggestTopics(words.slice(at).join(" "), TOPICS));
    const chips = (matches.find((topics) => topics.length) ?? []).map((topic) => chip(topic, () => askAbout(topic)));
    replaceItems(byId("topics"), chips);
  }

  // One press shows a topic, and the next its sentence. A fortune has no topic, so it shows at once.
  function turnCard() {
    const shown = hidden ?? model.drawCard();
    hidden = !hidden && shown.topic ? shown : undefined;
    show("card-text", hidden ? { ...shown, sentence: "" } : shown);
    card.textContent = hidden ? "Show the answer" : "Draw a card";
  }

  model.shuffle(crypto.getRandomValues(new Uint32Array(1))[0]);
  question.addEventListener("input", showTopics);
  onEnter(question, ask);
  byId("ask").addEventListener("click", ask);
  card.addEventListener("click", turnCard);
  showTopics();
});
