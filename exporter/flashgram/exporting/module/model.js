// What the module exports. model.d.mts describes each call.

export class FlashgramError extends Error {
  name = "FlashgramError";
}

export const credits = DATA.credits;

export async function load({ memory = 0 } = {}) {
  if (memory !== 0) inRange("memory", memory, ...DATA.memoryBytes);
  return new Model(await openKernel(fromBase64(DATA.image)), memory);
}

// The error's `cause` is the name of the setting, so that the page can show it beside the right field.
function inRange(name, value, least, most, kind = "whole number") {
  if ((kind === "number" || Number.isInteger(value)) && value >= least && value <= most) return value;
  throw new FlashgramError(`${name} is a ${kind} from ${least} to ${most}, not ${value}.`, { cause: name });
}

function asBytes(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError("Expected bytes, such as a Uint8Array.");
}

const textOrBytes = (data) => (typeof data === "string" ? encode(data) : asBytes(data));

function checkedLayout(digits, layout) {
  const keys = layout.split(/\s+/).filter(Boolean);
  if (!keys.every((key) => /^[!-@[-`{-~]./.test(key))) {
    throw new FlashgramError('A layout gives each key a digit or sign and then its letters, as in "1abcdef 2ghijkl".');
  }
  const names = keys.length ? keys.map((key) => key[0]) : [..."0123456789"];
  const unknown = [...digits].find((key) => !names.includes(key));
  if (unknown) throw new FlashgramError(`There is no key "${unknown}". The keys are ${names.join(" ")}.`);
  return encode(keys.join(" "));
}

const predictions = (reply) => reply.map(([word, probability]) => ({ word, probability: probability / DATA.certain }));

const token = (text, probability, level) =>
  probability === undefined ? { text } : { text, probability: probability / DATA.certain, table: DATA.tables[level] };

const characters = (text) => [...text].length;
const textOf = (tokens) => tokens.map(({ text }) => text).join("");

class Model {
  purpose = DATA.purpose;
  #request;
  #memory;

  constructor(request, memory) {
    this.#request = request;
    this.#memory = memory;
    this.forget();
    this.shuffle(1);
  }

  // Messages

  pack(message, options) {
    return this.#convert("pack", message, options);
  }

  packFramed(message, options) {
    return this.#convert("pack_framed", message, options);
  }

  packPrintable(message, options) {
    return decode(this.#convert("pack_printable", message, options));
  }

  unpack(packet, options) {
    return decode(this.unpackBytes(packet, options));
  }

  unpackBytes(packet, options) {
    return this.#convert("unpack", asBytes(packet), options);
  }

  receive(data, options) {
    return decode(this.receiveBytes(data, options));
  }

  receiveBytes(data, options) {
    return this.#convert("receive", data, options);
  }

  isPacked(data) {
    return Boolean(this.#request("is_packed", textOrBytes(data)));
  }

  #convert(name, data, { bare = false } = {}) {
    const reply = this.#request(name, textOrBytes(data), bare);
    if (typeof reply === "number") throw new FlashgramError(DATA.failures[reply]);
    return fromHex(reply);
  }

  // Typing

  suggest(text, count = 3) {
    if (this.purpose !== "answers") return predictions(this.#list("suggest", text, count));
    return this.suggestTopics(text, count).map((word, _, topics) => ({ word, probability: 1 / topics.length }));
  }

  keypad(text, digits, count = 3, { layout = "", whole = false } = {}) {
    return predictions(this.#list("keypad", text, count, encode(digits), checkedLayout(digits, layout), whole));
  }

  nextLetters(text) {
    return predictions(this.#ask("next_letters", text));
  }

  unfinished(text) {
    return this.#ask("unfinished", text);
  }

  learn(lines) {
    this.#needMemory();
    for (const line of lines.split(/[\r\n]/)) this.#ask("learn", line);
  }

  forget(words) {
    if (words === undefined) this.#request("use_memory", this.#memory, new Uint8Array());
    else this.#ask("forget", words);
  }

  saveMemory(storage) {
    asBytes(storage).set(fromHex(this.#askStorage("save_memory", storage)));
  }

  loadMemory(storage) {
    return Boolean(this.#askStorage("load_memory", storage));
  }

  #askStorage(name, storage) {
    this.#needMemory();
    inRange("The size of a storage", storage.byteLength, ...DATA.memoryBytes);
    return this.#request(name, asBytes(storage));
  }

  #needMemory() {
    if (this.#memory) return;
    throw new FlashgramError("This model has no memory to learn in. Load it with one, as in load({ memory: 1024 }).");
  }

  // Answers

  ask(question) {
    return this.#answer(question || " "); // to the kernel, no text at all asks for a card
  }

  drawCard() {
    return this.#answer("");
  }

  shuffle(seed) {
    this.#request("begin_answers", inRange("seed", seed, 0, DATA.limits.seed));
  }

  suggestTopics(text, count = 3) {
    return this.#list("suggest_topics", text, count);
  }

  #answer(question) {
    if (this.purpose !== "answers") throw new FlashgramError("This model holds no answers. Export it --for answers.");
    const parts = this.#ask("next_answer", question);
    return parts && { topic: parts[0], sentence: parts[2], text: parts.join("") };
  }

  // Writing

  write(prompt, options) {
    return this.generate(prompt, { ...options, count: 1 })[0].continuation;
  }

  generate(prompt = "", { count = 1, ...sampling } = {}) {
    if (this.purpose === "answers") this.shuffle(sampling.seed ?? 1);
    else this.#beginLines(sampling);
    return Array.from({ length: count }, () => this.#line(prompt, sampling));
  }

  nextWords(prompt, count = 10) {
    const found = this.#list("next_words", prompt, count);
    return found.map(([word, probability, level, text]) => ({ word: word || null, ...token(text, probability, level) }));
  }

  read(text) {
    return this.#ask("read", text).map(([hex, ...origin]) => token(decode(fromHex(hex)), ...origin));
  }

  #beginLines({ seed = 1, temperature = 1, topK = 0, length = 60, tries = DATA.tries, width = 0, about = "" }) {
    const { limits } = DATA;
    const settings = [
      inRange("seed", seed, 0, limits.seed),
      Math.round(100 * inRange("temperature", temperature, 0, limits.temperature, "number")),
      inRange("topK", topK, 0, limits.top_k),
      inRange("length", length, 0, limits.length),
      inRange("tries", tries, 0, limits.tries),
      inRange("width", width, 0, limits.width),
    ];
    if (this.#ask("begin_lines", about, ...settings)) return;
    throw new FlashgramError(`The model lacks the word “${about.trim()}” that the line is to be about.`);
  }

  #line(prompt, { width, about = "" }) {
    if (this.purpose === "answers") {
      const answer = this.#answer(prompt.trim() || about);
      return { continuation: answer?.text ?? "", words: [], stop: "end", offTopic: !answer, joint: null };
    }
    const [written, stop, isOffTopic] = this.#ask("line", prompt);
    if (stop === "no sentence") {
      throw new FlashgramError("No whole sentence was found for these settings. Allow more width or more tries.");
    }
    const words = written.map(([text, , ...origin]) => token(text, ...origin));
    const closingMarks = textOf(words.filter((_, at) => !written[at][1]));
    const room = width ? width - characters(this.normalize(prompt) + closingMarks) : 0x7fff;
    const joint = stop === "end" ? this.#joint(words, closingMarks, room) : null;
    return { continuation: textOf(words).replace(/^ /, ""), words, stop, offTopic: Boolean(isOffTopic), joint };
  }

  // The kernel counts how often it draws each ending. It then rejects any line that is too wide, and so does this.
  #joint(words, closingMarks, room) {
    const [at, counts] = this.#request("joint", room) ?? [];
    if (!counts) return null;
    const possible = counts.filter(([text, count]) => count && characters(textOf(words.slice(0, at)) + text) <= room);
    const total = possible.reduce((sum, [, count]) => sum + count, 0);
    return { at, endings: possible.map(([text, count]) => ({ text: text + closingMarks, probability: count / total })) };
  }

  // Text

  normalize(text) {
    if (!DATA.plainForms) return text;
    return text.replace(/[^\0-\x7f]/g, (character) => DATA.plainForms[character] ?? character).normalize("NFC");
  }

  // A request that begins with a text. Control characters become spaces, as on a board's console.
  #ask(name, text, ...values) {
    return this.#request(name, encode(this.normalize(text).replace(/[\0-\x1f]/g, " ")), ...values);
  }

  #list(name, text, count, ...values) {
    return this.#ask(name, text, inRange("count", count, 0, DATA.mostGuesses), ...values);
  }
}
