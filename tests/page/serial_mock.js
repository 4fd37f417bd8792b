// Stands in for Web Serial, with real streams. The test supplies `boardStarts` and `boardHears`, which return bytes.

window.mock = { refusal: null, openings: [], isOpen: false };
let stream;

// A few bytes at a time, so that characters and the ready mark arrive in pieces.
mock.say = (bytes) => {
  for (let at = 0; at < bytes.length; at += 3) stream.enqueue(Uint8Array.from(bytes.slice(at, at + 3)));
};

// From now on, the page's time limits pass ten times as fast.
mock.hurry = () => {
  const now = performance.now.bind(performance);
  performance.now = () => 10 * now();
};

mock.fail = (name) => {
  const failed = stream;
  port.readable = name === "NetworkError" ? null : newReadable();
  if (!port.readable) port.writable = null;
  failed.error(new DOMException("", name));
};

const newReadable = () => new ReadableStream({ start: (controller) => (stream = controller) });

const port = {
  async open(options) {
    if (mock.refusal === "NetworkError" || mock.isOpen) throw new DOMException("", "NetworkError");
    mock.openings.push(options);
    mock.isOpen = true;
    port.readable = newReadable();
    port.writable = new WritableStream({ write: async (bytes) => mock.say(await boardHears([...bytes])) });
    mock.say(await boardStarts());
  },
  async close() {
    if (port.readable?.locked || port.writable?.locked) throw new TypeError("a stream is locked");
    mock.isOpen = false;
  },
};

async function requestPort() {
  if (mock.refusal === "NotFoundError") throw new DOMException("", mock.refusal);
  return port;
}

Object.defineProperty(navigator, "serial", { value: { requestPort } });
