// What the module exports. model.d.mts describes each call.

export class FlashgramError extends Error {
  name = "FlashgramError";
}

export const credits = DATA.credits;

export async function load({ memory = 0 } = {}) {
  if (memory !== 0) inRange("memory", memory, ...DATA.memoryBytes);
  const request = await openKernel(fromBase64(DATA.image));
  const model = { purpose: DATA.purpose, normalize, ...packing(request), ...typing(request, memory), ...writing(request) };
  model.forget();
  model.shuffle(1);
  return model;
}

// The error's `cause` is the name of the setting, so that the page can show it beside the right field.
function fail(message, cause) {
  throw new FlashgramError(message, { cause });
}

function inRange(name, value, least, most, kind = "whole number") {
  const fits = (kind === "number" || Number.isInteger(value)) && value >= least && value <= most;
  return fits ? value : fail(`${name} is a ${kind} from ${least} to ${most}, not ${value}.`, name);
}

const checkedCount = (count = 3) => inRange("count", count, 0, DATA.mostGuesses);

function asBytes(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError("Expected bytes, such as a Uint8Array.");
}

function normalize(text) {
  if (!DATA.plainForms) return text;
  return text.replace(/[^\0-\x7f]/g, (character) => DATA.plainForms[character] ?? character).normalize("NFC");
}

// A text as the kernel takes it. Control characters become spaces, as on a board's console.
const typed = (text) => encode(normalize(text).replace(/[\0-\x1f]/g, " "));

const characters = (text) => [...text].length;
const textOf = (tokens) => tokens.map(({ text }) => text).join("");

function packing(request) {
  const textOrBytes = (data) => (typeof data === "string" ? encode(data) : asBytes(data));

  function convert(name, data, { bare = false } = {}) {
    const reply = request(name, textOrBytes(data), bare);
    return typeof reply === "string" ? fromHex(reply) : fail(DATA.failures[reply]);
  }

  return {
    pack: (message, options) => convert("pack", message, options),
    packFramed: (message, options) => convert("pack_framed", message, options),
    packPrintable: (message, options) => decode(convert("pack_printable", message, options)),
    unpack: (packet, options) => decode(convert("unpack", asBytes(packet), options)),
    unpackBytes: (packet, options) => convert("unpack", asBytes(packet), options),
    receive: (data, options) => decode(convert("receive", data, options)),
    receiveBytes: (data, options) => convert("receive", data, options),
    isPacked: (data) => Boolean(request("is_packed", textOrBytes(data))),
  };
}

function typing(request, memory) {
  const predictions = (reply) => reply.map(([word, probability]) => ({ word, probability: probability / DATA.certain }));
  const suggestTopics = (text, count) => request("suggest_topics", typed(text), checkedCount(count));

  function suggest(text, count) {
    if (DATA.purpose !== "answers") return predictions(request("suggest", typed(text), checkedCount(count)));
    return suggestTopics(text, count).map((word, _, topics) => ({ word, probability: 1 / topics.length }));
  }

  function keypad(text, digits, count, { layout = "", whole = false } = {}) {
    const keys = layout.match(/\S+/g) ?? [];
    if (!keys.every((key) => /^[!-@[-`{-~]./.test(key))) {
      fail('A layout gives each key a digit or sign and then its letters, as in "1abcdef 2ghijkl".');
    }
    const names = keys.length ? keys.map((key) => key[0]) : [..."0123456789"];
    const unknown = [...digits].find((key) => !names.includes(key));
    if (unknown) fail(`There is no key "${unknown}". The keys are ${names.join(" ")}.`);
    return predictions(request("keypad", typed(text), checkedCount(count), encode(digits), encode(keys.join(" ")), whole));
  }

  function askMemory(name, bytes) {
    if (!memory) fail("This model has no memory to learn in. Load it with one, as in load({ memory: 1024 }).");
    if (name !== "learn") inRange("The size of a storage", bytes.length, ...DATA.memoryBytes);
    return request(name, bytes);
  }

  return {
    suggest,
    suggestTopics,
    keypad,
    nextLetters: (text) => predictions(request("next_letters", typed(text))),
    unfinished: (text) => request("unfinished", typed(text)),
    learn: (lines) => lines.split(/[\r\n]/).forEach((line) => askMemory("learn", typed(line))),
    forget(words) {
      if (words === undefined) request("use_memory", memory, new Uint8Array());
      else request("forget", typed(words));
    },
    saveMemory: (storage) => asBytes(storage).set(fromHex(askMemory("save_memory", asBytes(storage)))),
    loadMemory: (storage) => Boolean(askMemory("load_memory", asBytes(storage))),
  };
}

function writing(request) {
  const token = (text, probability, level) =>
    probability === undefined ? { text } : { text, probability: probability / DATA.certain, table: DATA.tables[level] };

  function shuffle(seed) {
    request("begin_answers", inRange("seed", seed, 0, DATA.limits.seed));
  }

  // To the kernel, no question at all asks for a card.
  function answer(question) {
    if (DATA.purpose !== "answers") fail("This model holds no answers. Export it --for answers.");
    const parts = request("next_answer", typed(question));
    return parts && { topic: parts[0], sentence: parts[2], text: parts.join("") };
  }

  function answerAsLine(question) {
    const found = answer(question);
    return { continuation: found?.text ?? "", words: [], stop: "end", offTopic: !found, joint: null };
  }

  function generate(prompt = "", options = {}) {
    const { count = 1, seed = 1, temperature = 1, topK = 0, length = 60, tries = DATA.tries, width = 0, about = "" } = options;
    if (DATA.purpose === "answers") {
      shuffle(seed);
      return Array.from({ length: count }, () => answerAsLine(prompt.trim() || about));
    }
    const { limits } = DATA;
    const settings = [
      inRange("seed", seed, 0, limits.seed),
      Math.round(100 * inRange("temperature", temperature, 0, limits.temperature, "number")),
      inRange("topK", topK, 0, limits.top_k),
      inRange("length", length, 0, limits.length),
      inRange("tries", tries, 0, limits.tries),
      inRange("width", width, 0, limits.width),
    ];
    if (!request("begin_lines", typed(about), ...settings)) {
      fail(`The model lacks the word “${about.trim()}” that the line is to be about.`);
    }
    return Array.from({ length: count }, () => line(prompt, width));
  }

  function line(prompt, width) {
    const [written, stop, isOffTopic] = request("line", typed(prompt));
    if (stop === "no sentence") fail("No whole sentence was found for these settings. Allow more width or more tries.");
    const words = written.map(([text, , ...origin]) => token(text, ...origin));
    const closingMarks = textOf(words.filter((_, at) => !written[at][1]));
    const room = width ? width - characters(normalize(prompt) + closingMarks) : 0x7fff;
    const joint = stop === "end" ? jointOf(words, closingMarks, room) : null;
    return { continuation: textOf(words).replace(/^ /, ""), words, stop, offTopic: Boolean(isOffTopic), joint };
  }

  // The kernel counts how often it draws each ending. It then rejects any line that is too wide, and so does this.
  function jointOf(words, closingMarks, room) {
    const [at, counts] = request("joint", room) ?? [];
    if (!counts) return null;
    const possible = counts.filter(([text, count]) => count && characters(textOf(words.slice(0, at)) + text) <= room);
    const total = possible.reduce((sum, [, count]) => sum + count, 0);
    return { at, endings: possible.map(([text, count]) => ({ text: text + closingMarks, probability: count / total })) };
  }

  function nextWords(prompt, count = 10) {
    const found = request("next_words", typed(prompt), checkedCount(count));
    return found.map(([word, probability, level, text]) => ({ word: word || null, ...token(text, probability, level) }));
  }

  return {
    shuffle,
    ask: (question) => answer(question || " "),
    drawCard: () => answer(""),
    generate,
    write: (prompt, options) => generate(prompt, { ...options, count: 1 })[0].continuation,
    nextWords,
    read: (text) => request("read", typed(text)).map(([hex, ...origin]) => token(decode(fromHex(hex)), ...origin)),
  };
}
