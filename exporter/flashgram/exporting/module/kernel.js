// The C kernel as WebAssembly. flashgram/runtime/wasm/glue/glue.h says how requests and replies lie in its memory.

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const fourBytes = (number) => [number, number >> 8, number >> 16, number >> 24];

const WASM_PAGE = 65536;
let compiled;

// Returns a function that makes one request. Each of its arguments is a number, a boolean or a Uint8Array.
async function openKernel(image) {
  compiled ??= WebAssembly.compile(fromBase64(DATA.kernel));
  const { exports } = await WebAssembly.instantiate(await compiled);
  const { memory } = exports;

  function write(address, bytes) {
    const missing = address + bytes.length - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / WASM_PAGE));
    new Uint8Array(memory.buffer).set(bytes, address);
  }

  write(exports.__heap_base.value, image);
  const mailbox = exports.open(image.length);
  if (!mailbox) throw new FlashgramError("The model in this file is damaged. Write the file again.");

  return (name, ...values) => {
    const request = values.flatMap((value) =>
      value instanceof Uint8Array ? [...fourBytes(value.length), ...value, 0] : fourBytes(value),
    );
    write(mailbox, [...fourBytes(1), ...fourBytes(request.length), ...request]);
    exports[name]();
    const size = new DataView(memory.buffer).getUint32(mailbox + 4, true);
    return JSON.parse(decode(new Uint8Array(memory.buffer, mailbox + 8, size)))[0];
  };
}
