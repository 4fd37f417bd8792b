// The console of a real board.

PARTS.push((model) => {
  const LONGEST_LOG = 50000; // characters
  const CONTROLS = /[\0-\x1f\x7f]/;
  // On Linux, another program may leave the port in a mode that Chromium takes for a pulled cable.
  const LOST =
    "The board was unplugged, or another program has used its port. Unplug it, plug it in again, and connect.";
  const [connect, status, log, field] = ["connect", "board-status", "log", "board-line"].map(byId);
  let link; // while a port is open
  let queue; // of lines, since a board takes one at a time
  let connected; // the status that says which model the board holds
  let said = ""; // the log's text
  let drawing; // the frame that will show it

  if (!navigator.serial) {
    connect.hidden = true;
    status.textContent =
      "This browser has no Web Serial here. Open the page in Chrome or Edge on a computer, from a file or over https.";
    return;
  }

  // Shows control characters as escapes.
  function print(text) {
    const escaped = (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
    const printable = text.replaceAll("\r", "").replace(/(?!\n)\p{Cc}/gu, escaped);
    said = (said + printable).slice(-LONGEST_LOG);
    cancelAnimationFrame(drawing); // bytes come in faster than the log can be laid out
    drawing = requestAnimationFrame(() => {
      log.textContent = said;
      log.scrollTop = log.scrollHeight;
    });
  }

  function verdict({ checksum, damaged }) {
    if (damaged) return "Connected, but the board’s model is damaged. Flash it again.";
    return `Connected. The board holds ${SETTINGS.checksums.includes(checksum) ? "this page’s" : "another"} model.`;
  }

  async function open() {
    const port = await navigator.serial.requestPort().catch((error) => {
      status.textContent = error.name === "NotFoundError" ? "No port was chosen." : "This browser blocks serial ports.";
    });
    if (!port) return;
    try {
      link = await Link.open(port);
    } catch {
      status.textContent =
        "The port does not open. Close other programs that use it, such as a serial monitor. " +
        "On Linux, you must be in the group “dialout”.";
      return;
    }
    const opened = link;
    opened.closed.then(() => close(opened, LOST));
    connect.textContent = "Disconnect";
    status.textContent = "Waiting for the board…";
    queue = opened.identify().then((identity) => {
      status.textContent = connected = verdict(identity);
      print(said ? `\n(connected again)\n${Link.READY}` : Link.READY);
      opened.onText = print;
      byId("console").hidden = false;
      byId("line-to-send").disabled = false;
      field.focus();
    });
    queue.catch((error) => fail(opened, error));
  }

  // The first reason is the one to show: closing makes whatever waits for the board fail too.
  function close(which, reason) {
    if (link !== which) return;
    link = null;
    if (byId("console").contains(document.activeElement)) connect.focus();
    byId("line-to-send").disabled = true;
    connect.textContent = "Connect a board";
    status.textContent = reason;
    which.close();
  }

  const fail = (which, error) => close(which, error instanceof BoardError ? error.message : LOST);

  function send() {
    const isVerbatim = /^\/(un)?pack /i.test(field.value); // a message must arrive exactly as it was typed
    if (isVerbatim && CONTROLS.test(field.value)) {
      status.textContent = "A console takes no tab or other control character in a message.";
      return;
    }
    const [to, line] = [link, isVerbatim ? field.value : model.normalize(field.value).split(CONTROLS).join(" ")];
    field.value = "";
    status.textContent = connected;
    queue = queue.then(async () => {
      print(`${line}\n`);
      announce(await to.ask(line));
    });
    queue.catch((error) => fail(to, error));
  }

  const stop = (to = link) => to.interrupt().catch((error) => fail(to, error));

  let opening = false;
  connect.addEventListener("click", async () => {
    if (link) return close(link, "Disconnected.");
    if (opening) return;
    opening = true;
    await open();
    opening = false;
  });
  onEnter(field, send);
  field.addEventListener("keydown", (event) => event.key === "Escape" && stop());
  byId("send").addEventListener("click", send);
  byId("stop").addEventListener("click", () => stop());
});
