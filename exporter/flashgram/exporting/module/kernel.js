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

  // Returns the address behind the bytes.
  function write(address, bytes) {
    const end = address + bytes.length;
    if (end > memory.buffer.byteLength) memory.grow(Math.ceil((end - memory.buffer.byteLength) / WASM_PAGE));
    new Uint8Array(memory.buffer).set(bytes, address);
    return end;
  }

  write(exports.__heap_base.value, image);
  const mailbox = exports.open(image.length);
  if (!mailbox) throw new FlashgramError("The model in this file is damaged. Write the file again.");

  return (name, ...values) => {
    const request = values.flatMap((value) =>
      value instanceof Uint8Array ? [...fourBytes(value.length), ...value, 0] : fourBytes(value),
    );
    const replies = write(mailbox, [...fourBytes(request.length), ...request]);
    exports[name]();
    const size = new DataView(memory.buffer).getUint32(mailbox, true);
    return JSON.parse(decode(new Uint8Array(memory.buffer, replies, size)))[0];
  };
}
