// The host's end of the console protocol (docs/protocol.md), over Web Serial. Every wait here has a limit.

class BoardError extends Error {} // the port works, but the board does not answer as it should

class Link {
  // In milliseconds. A bootloader that is spoken to may stay for much longer than one left alone.
  static PATIENCE = { start: 2000, attempts: [1000, 2000, 5000], silence: 10000, settling: 250 };
  static LONGEST_REPLY = 16384;
  static READY = "> ";
  static CANCEL = "\x03";
  static INFO = /flashgram format=\d+ checksum=(?<checksum>\d+).*\r\n(?<damage>error:.*\r\n)?> $/;

  #port;
  #reader;
  #closing = false;
  #heard = "";
  #wake = () => {};

  // Called with whatever the board says.
  onText = () => {};
  // Resolves once the port is closed, by us or by a pulled cable.
  closed;

  static async open(port) {
    await port.open({ baudRate: SETTINGS.baudRate });
    const link = new Link();
    link.#port = port;
    link.closed = link.#readUntilClosed();
    return link;
  }

  // Asks again and again: the board may be in its bootloader, in mid-reply, or hold half a line.
  async identify() {
    await this.#waitFor(() => this.#isReady(), Link.PATIENCE.start);
    for (const milliseconds of Link.PATIENCE.attempts) {
      await this.#write(`${Link.CANCEL}/info\n`);
      const info = await this.#waitFor(() => Link.INFO.exec(this.#heard), milliseconds);
      if (info) {
        await this.#waitFor(() => false, Link.PATIENCE.settling); // an earlier question may get an answer too
        return { checksum: Number(info.groups.checksum), damaged: Boolean(info.groups.damage) };
      }
    }
    throw new BoardError(
      this.#heard
        ? "The board runs other firmware. Put the model on it with “flashgram flash”."
        : "Nothing answers on that port. Choose another, or put the model on the board with “flashgram flash”.",
    );
  }

  // Resolves with the whole reply, once the board is ready again.
  async ask(line) {
    this.#heard = "";
    await this.#write(`${line}\n`);
    // A continuation may itself begin like the ready mark, but it always has its line end.
    while (!this.#isReady() && !(this.#heard === Link.READY && line.startsWith("/"))) {
      const size = this.#heard.length;
      if (size === Link.LONGEST_REPLY) throw new BoardError("The board talks without end. Reset it.");
      if (!(await this.#waitFor(() => this.#heard.length > size, Link.PATIENCE.silence))) {
        throw new BoardError("The board stopped answering. Check its cable, and reset it.");
      }
    }
    return this.#heard.slice(0, -Link.READY.length);
  }

  // Esc stops a reply, and does nothing between replies.
  interrupt() {
    return this.#write("\x1b");
  }

  close() {
    this.#closing = true;
    this.#reader?.cancel().catch(() => {}); // it fails if the board has just gone
    return this.closed;
  }

  #isReady() {
    return this.#heard.endsWith(`\r\n${Link.READY}`);
  }

  // After a passing fault, such as a framing error, the port has a new stream. After a lasting one it has none.
  async #readUntilClosed() {
    const decoder = new TextDecoder();
    while (this.#port.readable && !this.#closing) {
      this.#reader = this.#port.readable.getReader();
      for (let chunk; (chunk = await this.#reader.read().catch(() => null))?.value;) {
        const text = decoder.decode(chunk.value, { stream: true });
        this.#heard = (this.#heard + text).slice(-Link.LONGEST_REPLY);
        this.onText(text);
        this.#wake();
      }
      this.#reader.releaseLock();
    }
    this.#closing = true;
    this.#wake();
    await this.#port.close().catch(() => {});
  }

  async #write(text) {
    const writer = this.#port.writable.getWriter();
    const written = writer.write(new TextEncoder().encode(text));
    writer.releaseLock(); // at once, so that Esc can follow a line that is still on its way
    await written;
  }

  // Resolves with what `test` returns, as soon as that is something or the time is up.
  async #waitFor(test, milliseconds) {
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      this.#wake();
    }, milliseconds);
    while (!test() && !late && !this.#closing) await new Promise((resolve) => (this.#wake = resolve));
    clearTimeout(timer);
    if (this.#closing) throw new Error("the port is closed");
    return test();
  }
}
