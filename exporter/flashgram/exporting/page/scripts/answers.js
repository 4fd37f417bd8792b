// Questions to a model for answers, and its cards.

const TOPICS = 8;
const [question, card] = ["question", "card"].map(byId);
let hidden; // the card whose sentence is still to be shown

function show(id, { topic, sentence }) {
  byId(id).replaceChildren(topic && element("b", {}, `${topic} `), sentence);
  announce(byId(id).textContent);
}

function ask(text = question.value) {
  question.value = text;
  if (text.trim()) show("answer", model.ask(text) ?? { topic: "", sentence: "It knows nothing about that." });
}

// In "What is a volt", the topic may begin at any word. The longest match counts. A finished question gets none.
function showTopics() {
  const words = question.value.includes("?") ? [] : question.value.trim().split(/\s+/);
  const matches = words.map((_, at) => model.suggestTopics(words.slice(at).join(" "), TOPICS));
  const chips = (matches.find((topics) => topics.length) ?? []).map((topic) => chip(topic, () => ask(topic)));
  replaceItems(byId("topics"), chips);
}

// One press shows a topic, and the next its sentence. A fortune has no topic, so it shows at once.
card.onclick = () => {
  const shown = hidden ?? model.drawCard();
  hidden = !hidden && shown.topic ? shown : undefined;
  show("card-text", hidden ? { ...shown, sentence: "" } : shown);
  card.textContent = hidden ? "Show the answer" : "Draw a card";
};

model.shuffle(crypto.getRandomValues(new Uint32Array(1))[0]);
question.oninput = showTopics;
onEnter(question, ask);
byId("ask").onclick = () => ask();
showTopics();
