// The console of a real board, over Web Serial. docs/protocol.md describes what the two ends say.

// In milliseconds. A bootloader that is spoken to may stay for much longer than one left alone.
const PATIENCE = { start: 2000, attempts: [1000, 2000, 5000], silence: 10000, settling: 250, between: 10 };
const [LONGEST_REPLY, LONGEST_LOG] = [16384, 50000];
const [READY, CANCEL, ESCAPE] = ["> ", "\x03", "\x1b"];
const INFO = /flashgram format=\d+ checksum=(?<checksum>\d+).*\r\n(?<damage>error:.*\r\n)?> $/;
const CONTROLS = /[\0-\x1f\x7f]/;
// On Linux, another program may leave the port in a mode that Chromium takes for a pulled cable.
const LOST = "The board was unplugged, or another program has used its port. Unplug it, plug it in again, and connect.";
const [connect, status, log, field, controls] = ["connect", "board-status", "log", "board-line", "controls"].map(byId);

let port, reader;
let heard; // what the board has said since it was last asked
let queue; // of lines, since a board takes one at a time
let verdict; // the status that says which model the board holds
let farewell = "Not connected."; // why the connection has ended; null while it lasts

const isReady = () => heard.endsWith(`\r\n${READY}`);

// Resolves with what `test` returns, as soon as that is something, or the time or the connection is over.
async function waitFor(test, milliseconds) {
  const deadline = performance.now() + milliseconds;
  while (!test() && !farewell && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, PATIENCE.between));
  }
  return test();
}

// The first reason is the one to show: hanging up makes whatever waits for the board fail too.
function hangUp(reason) {
  farewell ??= reason;
  reader.cancel().catch(() => {}); // it fails if the board has just gone
}

function write(text) {
  if (farewell || !port.writable) return;
  const writer = port.writable.getWriter();
  writer.write(encode(text)).catch(() => hangUp(LOST));
  writer.releaseLock();
}

// Shows control characters as escapes.
function print(text) {
  const escaped = (control) => `\\x${toHex(encode(control))}`;
  log.textContent = (log.textContent + text.replaceAll("\r", "").replace(/(?!\n)\p{Cc}/gu, escaped)).slice(-LONGEST_LOG);
}

// After a passing fault, such as a framing error, the port has a new stream. After a lasting one it has none.
async function listen() {
  const decoder = new TextDecoder();
  while (port.readable && !farewell) {
    reader = port.readable.getReader();
    for (let chunk; (chunk = await reader.read().catch(() => null))?.value; ) {
      const text = decoder.decode(chunk.value, { stream: true });
      heard = (heard + text).slice(-LONGEST_REPLY);
      if (!controls.disabled) print(text);
    }
    reader.releaseLock();
  }
  farewell ??= LOST;
}

// Asks again and again: the board may be in its bootloader, in mid-reply, or hold half a line.
async function identify() {
  await waitFor(isReady, PATIENCE.start);
  for (const milliseconds of PATIENCE.attempts) {
    write(`${CANCEL}/info\n`);
    const info = await waitFor(() => INFO.exec(heard), milliseconds);
    if (!info) continue;
    await waitFor(() => false, PATIENCE.settling); // an earlier question may get an answer too
    return greet(info.groups);
  }
  const cause = heard ? "The board runs other firmware." : "Nothing answers on that port.";
  hangUp(`${cause} Choose another port, or put the model on the board with “flashgram flash”.`);
}

function greet({ checksum, damage }) {
  const held = `The board holds ${SETTINGS.checksums.includes(Number(checksum)) ? "this page’s" : "another"} model.`;
  status.textContent = verdict = `Connected. ${damage ? "The board’s model is damaged. Flash it again." : held}`;
  print(log.textContent ? `\n(connected again)\n${READY}` : READY);
  byId("console").hidden = controls.disabled = false;
  field.focus();
}

async function ask(line) {
  heard = "";
  print(`${line}\n`);
  write(`${line}\n`);
  // A continuation may itself begin like the ready mark, but it always has its line end.
  while (!isReady() && !(heard === READY && line.startsWith("/"))) {
    const size = heard.length;
    if (size === LONGEST_REPLY) return hangUp("The board talks without end. Reset it.");
    if (!(await waitFor(() => heard.length > size, PATIENCE.silence))) {
      return hangUp("The board stopped answering. Check its cable, and reset it.");
    }
  }
  announce(heard.slice(0, -READY.length));
}

function send() {
  const isVerbatim = /^\/(un)?pack /i.test(field.value); // a message must arrive exactly as it was typed
  if (isVerbatim && CONTROLS.test(field.value)) {
    status.textContent = "A console takes no tab or other control character in a message.";
    return;
  }
  const line = isVerbatim ? field.value : model.normalize(field.value).split(CONTROLS).join(" ");
  field.value = "";
  status.textContent = verdict;
  queue = queue.then(() => farewell || ask(line));
}

// One connection, from choosing the port to closing it. Resolves with the reason for its end.
async function converse() {
  try {
    port = await navigator.serial.requestPort();
    await port.open({ baudRate: SETTINGS.baudRate });
  } catch (error) {
    if (error.name === "NotFoundError") return "No port was chosen.";
    if (error.name === "SecurityError") return "This browser blocks serial ports.";
    return "The port does not open. Close any serial monitor that uses it. On Linux, you must be in the group “dialout”.";
  }
  [farewell, heard] = [null, ""];
  connect.textContent = "Disconnect";
  status.textContent = "Waiting for the board…";
  queue = identify();
  await listen();
  await queue;
  await port.close().catch(() => {});
  if (byId("console").contains(document.activeElement)) connect.focus();
  controls.disabled = true;
  connect.textContent = "Connect a board";
  return farewell;
}

async function toggle() {
  connect.onclick = () => farewell || hangUp("Disconnected.");
  status.textContent = await converse();
  connect.onclick = toggle;
}

connect.onclick = toggle;
onEnter(field, send);
byId("send").onclick = send;
byId("stop").onclick = () => write(ESCAPE); // it stops a reply, and does nothing between replies
field.addEventListener("keydown", (event) => event.key === "Escape" && write(ESCAPE));
if (!navigator.serial) {
  connect.hidden = true;
  status.textContent =
    "This browser has no Web Serial here. Open the page in Chrome or Edge on a computer, from a file or over https.";
}
