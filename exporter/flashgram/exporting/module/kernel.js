// The C kernel as WebAssembly. flashgram/runtime/wasm/glue/glue.h says how requests and replies lie in its memory.

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

class Kernel {
  static #WASM_PAGE = 65536;
  static #NUMBER_BYTES = 4;
  static #compiled;

  #exports;
  #mailbox;

  static async open(image) {
    Kernel.#compiled ??= WebAssembly.compile(fromBase64(DATA.kernel));
    const kernel = new Kernel();
    kernel.#exports = (await WebAssembly.instantiate(await Kernel.#compiled)).exports;
    kernel.#write(kernel.#exports.__heap_base.value, image);
    kernel.#mailbox = kernel.#exports.open(image.length);
    if (!kernel.#mailbox) throw new FlashgramError("The model in this file is damaged. Write the file again.");
    return kernel;
  }

  // Each argument is a number, a boolean or a Uint8Array.
  ask(name, ...values) {
    const size = this.#mailbox + Kernel.#NUMBER_BYTES;
    const contents = this.#writeNumber(size, 0);
    let end = contents;
    for (const value of values) {
      if (value instanceof Uint8Array) {
        end = this.#write(this.#write(this.#writeNumber(end, value.length), value), [0]);
      } else {
        end = this.#writeNumber(end, value);
      }
    }
    this.#writeNumber(this.#mailbox, 1);
    this.#writeNumber(size, end - contents);
    this.#exports[name]();
    const { buffer } = this.#exports.memory;
    return JSON.parse(decode(new Uint8Array(buffer, contents, new DataView(buffer).getUint32(size, true))))[0];
  }

  #writeNumber(address, number) {
    return this.#write(address, [number, number >> 8, number >> 16, number >> 24]);
  }

  // Returns the address behind the bytes.
  #write(address, bytes) {
    const { memory } = this.#exports;
    const missing = address + bytes.length - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / Kernel.#WASM_PAGE));
    new Uint8Array(memory.buffer).set(bytes, address);
    return address + bytes.length;
  }
}
