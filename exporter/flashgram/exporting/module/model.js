// What the module exports. model.d.mts describes each call.

export class FlashgramError extends Error {
  name = "FlashgramError";
}

export const credits = DATA.credits;

export async function load({ memory = 0 } = {}) {
  if (memory !== 0) whole("memory", memory, ...DATA.memoryBytes);
  return new Model(await openKernel(fromBase64(DATA.image)), memory);
}

function whole(name, value, least, most) {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new FlashgramError(`${name} is a whole number from ${least} to ${most}, not ${value}.`);
}

const checkedCount = (count) => whole("count", count, 0, DATA.mostGuesses);

function asBytes(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError("Expected bytes, such as a Uint8Array.");
}

const textOrBytes = (data) => (typeof data === "string" ? encode(data) : asBytes(data));

function checkedMessage(message) {
  const bytes = textOrBytes(message);
  if (bytes.length <= DATA.longestMessage) return bytes;
  throw new FlashgramError(`A message has at most ${DATA.longestMessage.toLocaleString("en")} bytes. Split it.`);
}

function checkedStorage(storage) {
  const bytes = asBytes(storage);
  whole("The size of a storage", bytes.length, ...DATA.memoryBytes);
  return bytes;
}

function checkKeys(digits, layout) {
  const keys = layout.split(/\s+/).filter(Boolean);
  if (!keys.every((key) => /^[!-@[-`{-~]./.test(key))) {
    throw new FlashgramError('A layout gives each key a digit or sign and then its letters, as in "1abcdef 2ghijkl".');
  }
  const names = keys.length ? keys.map((key) => key[0]) : [..."0123456789"];
  const unknown = [...digits].find((key) => !names.includes(key));
  if (unknown) throw new FlashgramError(`There is no key "${unknown}". The keys are ${names.join(" ")}.`);
  return encode(keys.join(" "));
}

// The kernel's reply to packing or unpacking is the output in hex, or else why there is none.
function output(reply) {
  if (typeof reply === "string") return fromHex(reply);
  const [failure, label] = reply;
  const newer = `This was packed with ready-made model number ${label}, which is newer than this module.`;
  throw new FlashgramError(DATA.failures[failure] ?? DATA.lackingModels[label] ?? newer);
}

const origin = (probability, level) =>
  level === undefined ? {} : { probability: probability / DATA.certain, table: DATA.tables[level] };

const predictions = (reply) => reply.map(([word, probability]) => ({ word, probability: probability / DATA.certain }));

const characters = (text) => [...text].length;
const textOf = (written) => written.map(([text]) => text).join("");

// The kernel counts how often it draws each ending. It then rejects any line that is too wide, and so does this.
function jointOf([at, counts], written, room) {
  const opener = textOf(written.slice(0, at));
  const closingMarks = textOf(written.filter(([, spelling]) => spelling === undefined));
  const possible = counts.filter(([text, count]) => count && characters(opener + text + closingMarks) <= room);
  const total = possible.reduce((sum, [, count]) => sum + count, 0);
  return { at, endings: possible.map(([text, count]) => ({ text: text + closingMarks, probability: count / total })) };
}

function lineOfAnswer(answer) {
  return { continuation: answer?.text ?? "", words: [], stop: "end", offTopic: !answer, joint: null };
}

class Model {
  purpose = DATA.purpose;
  #request;
  #memory;

  constructor(request, memory) {
    this.#request = request;
    this.#memory = memory;
    request("use_memory", memory);
    this.shuffle(1);
  }

  // Messages

  pack(message, { bare = false } = {}) {
    return output(this.#request("pack", checkedMessage(message), bare));
  }

  unpack(packet, options) {
    return decode(this.unpackBytes(packet, options));
  }

  unpackBytes(packet, { bare = false } = {}) {
    return output(this.#request("unpack", asBytes(packet), bare));
  }

  packFramed(message, { bare = false } = {}) {
    return output(this.#request("pack_framed", checkedMessage(message), bare));
  }

  packPrintable(message, { bare = false } = {}) {
    return decode(output(this.#request("pack_printable", checkedMessage(message), bare)));
  }

  receive(data, options) {
    return decode(this.receiveBytes(data, options));
  }

  receiveBytes(data, { bare = false } = {}) {
    return output(this.#request("receive", textOrBytes(data), bare));
  }

  isPacked(data) {
    return Boolean(this.#request("is_packed", textOrBytes(data)));
  }

  // Typing

  suggest(text, count = 3) {
    if (this.purpose === "answers") {
      return this.suggestTopics(text, count).map((word, _, topics) => ({ word, probability: 1 / topics.length }));
    }
    return predictions(this.#request("suggest", this.#encoded(text), checkedCount(count)));
  }

  keypad(text, digits, count = 3, { layout = "", whole = false } = {}) {
    const values = [this.#encoded(text), encode(digits), checkedCount(count), checkKeys(digits, layout), whole];
    return predictions(this.#request("keypad", ...values));
  }

  nextLetters(text) {
    return predictions(this.#request("next_letters", this.#encoded(text)));
  }

  unfinished(text) {
    return this.#request("unfinished", this.#encoded(text));
  }

  learn(lines) {
    this.#needMemory();
    for (const line of lines.split(/[\r\n]/)) this.#request("learn", this.#encoded(line));
  }

  forget(words) {
    if (words === undefined) this.#request("forget_all");
    else this.#request("forget", this.#encoded(words));
  }

  saveMemory(storage) {
    this.#needMemory();
    const bytes = checkedStorage(storage);
    bytes.set(fromHex(this.#request("save_memory", bytes)));
  }

  loadMemory(storage) {
    this.#needMemory();
    return Boolean(this.#request("load_memory", checkedStorage(storage)));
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
    this.#request("begin_answers", whole("seed", seed, 0, DATA.limits.seed));
  }

  suggestTopics(text, count = 3) {
    return this.#request("suggest_topics", this.#encoded(text), checkedCount(count));
  }

  #answer(question) {
    if (this.purpose !== "answers") throw new FlashgramError("This model holds no answers. Export it --for answers.");
    const parts = this.#request("next_answer", this.#encoded(question));
    return parts && { topic: parts[0], sentence: parts[2], text: parts.join("") };
  }

  // Writing

  write(prompt = "", options = {}) {
    return this.generate(prompt, { ...options, count: 1 })[0].continuation;
  }

  generate(prompt = "", { count = 1, ...sampling } = {}) {
    if (this.purpose === "answers") {
      this.shuffle(sampling.seed ?? 1);
      return Array.from({ length: count }, () => lineOfAnswer(this.#answer(prompt.trim() || (sampling.about ?? ""))));
    }
    this.#beginLines(sampling);
    const room = sampling.width ? sampling.width - characters(this.normalize(prompt)) : Infinity;
    return Array.from({ length: count }, () => this.#line(this.#encoded(prompt), room));
  }

  nextWords(prompt, count = 10) {
    const found = this.#request("next_words", this.#encoded(prompt), checkedCount(count));
    return found.map(([word, text, ...rest]) => ({ word: word || null, text, ...origin(...rest) }));
  }

  read(text) {
    return this.#request("read", this.#encoded(text)).map(([text, ...rest]) => ({ text, ...origin(...rest) }));
  }

  normalize(text) {
    if (!DATA.plainForms) return text;
    const plain = text.replace(/[^\0-\x7f]/g, (character) => DATA.plainForms[character] ?? character);
    return plain.normalize("NFC");
  }

  #beginLines({ seed = 1, temperature = 1, topK = 0, length = 60, tries = DATA.tries, width = 0, about = "" }) {
    const { limits } = DATA;
    if (!(temperature >= 0 && temperature <= limits.temperature)) {
      throw new FlashgramError(`temperature is a number from 0 to ${limits.temperature}, not ${temperature}.`);
    }
    const settings = [
      whole("seed", seed, 0, limits.seed),
      Math.round(100 * temperature),
      whole("topK", topK, 0, limits.top_k),
      whole("length", length, 0, limits.length),
      whole("tries", tries, 0, limits.tries),
      whole("width", width, 0, limits.width),
    ];
    if (!this.#request("begin_lines", ...settings, this.#encoded(about.trim()))) {
      throw new FlashgramError(`The model lacks the word “${about.trim()}” that the line is to be about.`);
    }
  }

  #line(prompt, room) {
    const [written, stop, , isOffTopic, joint] = this.#request("line", prompt, true);
    if (stop === "no sentence") {
      throw new FlashgramError("No whole sentence was found for these settings. Allow more width or more tries.");
    }
    const words = written.map(([text, , ...rest]) => ({ text, ...origin(...rest) }));
    return {
      continuation: textOf(written).replace(/^ /, ""),
      words,
      stop,
      offTopic: Boolean(isOffTopic),
      joint: joint && jointOf(joint, written, room),
    };
  }

  #encoded(text) {
    return encode(this.normalize(text));
  }
}
