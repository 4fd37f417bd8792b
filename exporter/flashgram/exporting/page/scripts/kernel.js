// The C kernel, through the functions in ../glue. The page's scripts are joined into one, this one first.

const DATA = JSON.parse(document.getElementById("data").textContent);

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

// Gives text that looks the same the same code points, as the notes were given them.
function normalized(text) {
  if (!DATA.plainForms) return text;
  return Array.from(text, (character) => DATA.plainForms[character] ?? character)
    .join("")
    .normalize("NFC");
}

// What a board's console keeps of a typed line. Mirrors `Line` in flashgram/runtime/reference/console/console.py.
function keptByBoard(text) {
  const { size, keptHead, mostBlanks } = DATA.line;
  const spaced = normalized(text).replace(/[\0- ]+/g, (blanks) => " ".repeat(Math.min(blanks.length, mostBlanks)));
  const bytes = encode(spaced);
  return bytes.length <= size ? bytes : Uint8Array.of(...bytes.slice(0, keptHead), ...bytes.slice(keptHead - size));
}

class Kernel {
  static ENDINGS = ["end", "length", "cycle", "noSentence", "lacksWord"];
  static WASM_PAGE = 65536;

  static async open() {
    const kernel = new Kernel();
    const page = { report: (...word) => kernel.#report(...word) };
    const { instance } = await WebAssembly.instantiate(fromBase64(DATA.kernel), { page });
    kernel.#load(instance.exports, fromBase64(DATA.image));
    return kernel;
  }

  #c;
  #free; // the memory from here on holds the arguments of one call
  #reported;

  // The words that continue a prompt, and why they stop.
  line(prompt, { about, seed, temperature, tries, width }) {
    const texts = [keptByBoard(prompt), encode(normalized(about).trim())];
    const numbers = [seed, Math.round(100 * temperature), tries, width, DATA.searches];
    const { words, result } = this.#call("line", ...texts, ...numbers);
    return { words, ending: Kernel.ENDINGS[result] };
  }

  next(prompt) {
    return this.#call("next", keptByBoard(prompt)).words;
  }

  // The best words for the text's unfinished word, or after a space the best next words.
  complete(text) {
    return this.#call("complete", keptByBoard(text)).words.map((word) => word.text);
  }

  // The best words that follow the text and begin with these keys, or if `whole` have just these.
  keypad(text, keys, whole) {
    return this.#call("keypad", keptByBoard(text), encode(keys), whole).words.map((word) => word.text);
  }

  learn(line) {
    this.#call("learn", encode(normalized(line)));
  }

  forget() {
    this.#call("forget");
  }

  // The word that is still being typed at the end of the text, normalized.
  unfinished(text) {
    return this.#textAt(this.#call("unfinished", encode(normalized(text))).result);
  }

  // The prompt's last word, if the model lacks it.
  unknown(prompt) {
    return this.#call("unknown", keptByBoard(prompt)).words[0]?.text;
  }

  pack(message, checked) {
    return this.#convert("pack", message, checked, message.length + 1 + DATA.checkBytes);
  }

  // Null for a packet that is damaged, or of another model.
  unpack(packet, checked) {
    return this.#convert("unpack", packet, checked, DATA.longestMessage);
  }

  #convert(name, input, checked, room) {
    const size = this.#call(name, new Uint8Array(room), room, input, input.length, checked).result;
    return size < 0 ? null : this.#memory.slice(this.#free, this.#free + size);
  }

  #load(exports, image) {
    this.#c = exports;
    this.#free = exports.__heap_base.value;
    if (this.#call("open", image, image.length).result) throw new Error("the model in it is damaged");
    this.#free += image.length;
    this.#call("use_memory", new Uint8Array(DATA.memoryBytes), DATA.memoryBytes);
    this.#free += DATA.memoryBytes;
  }

  // Calls a C function. An argument that is bytes is copied into the module's memory, with a zero at its end.
  #call(name, ...values) {
    let free = this.#free;
    const place = (bytes) => {
      const address = free;
      free += bytes.length + 1;
      const missing = free - this.#memory.length;
      if (missing > 0) this.#c.memory.grow(Math.ceil(missing / Kernel.WASM_PAGE));
      this.#memory.set(bytes, address);
      this.#memory[free - 1] = 0;
      return address;
    };
    this.#reported = [];
    const result = this.#c[name](...values.map((value) => (value instanceof Uint8Array ? place(value) : value)));
    return { result, words: this.#reported };
  }

  #report(text, probability, level) {
    const unsigned = probability >>> 0;
    this.#reported.push({ text: this.#textAt(text), probability: unsigned / DATA.certain, table: DATA.tables[level] });
  }

  #textAt(address) {
    return decode(this.#memory.subarray(address, this.#memory.indexOf(0, address)));
  }

  get #memory() {
    return new Uint8Array(this.#c.memory.buffer);
  }
}
