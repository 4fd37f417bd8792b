// The C kernel as WebAssembly. flashgram/runtime/wasm/glue/glue.h says how requests and replies lie in its memory.

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const fourBytes = (number) => [number, number >> 8, number >> 16, number >> 24];

const WASM_PAGE = 65536;

// Returns a function that makes one request. Each of its arguments is a number, a boolean or a Uint8Array.
async function openKernel(image) {
  const { exports } = (await WebAssembly.instantiate(fromBase64(DATA.kernel))).instance;
  const { memory } = exports;
  let mailbox = exports.__heap_base.value;

  function request(name, ...values) {
    const parts = values.flatMap((value) =>
      value instanceof Uint8Array ? [fourBytes(value.length), value, [0]] : [fourBytes(value)],
    );
    const total = parts.reduce((sum, part) => sum + part.length, 0);
    let end = mailbox;
    for (const part of [fourBytes(total), ...parts]) {
      if (end + part.length > memory.buffer.byteLength) memory.grow(Math.ceil(part.length / WASM_PAGE));
      new Uint8Array(memory.buffer).set(part, end);
      end += part.length;
    }
    exports[name]();
    const size = new DataView(memory.buffer).getUint32(mailbox, true);
    return JSON.parse(decode(new Uint8Array(memory.buffer, end, size)))[0];
  }

  mailbox = request("open", image) ?? fail("The model in this file is damaged. Write the file again.");
  return request;
}
