// A message and its packet. Whichever is edited, the other follows.

PARTS.push((kernel) => {
  const [message, packet, checked] = ["message", "packet", "checked"].map(byId);
  const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

  function showSizes(messageSize, packetSize, note) {
    for (const [id, size] of [
      ["message-size", messageSize],
      ["packet-size", packetSize],
    ]) {
      byId(id).querySelector(".share").textContent = counted(size, "byte");
      byId(id).style.setProperty("--share", `${(100 * size) / Math.max(messageSize, packetSize, 1)}%`);
    }
    for (const field of [message, packet]) field.removeAttribute("aria-invalid");
    byId("packing-notes").textContent = note;
  }

  function refuse(field, mistake) {
    showSizes(0, 0, mistake);
    field.setAttribute("aria-invalid", true);
    (field === message ? packet : message).value = "";
    announce(mistake);
  }

  function describe(messageBytes, packetBytes) {
    const characters = [...decode(messageBytes)].length;
    const note = characters ? `${((8 * packetBytes.length) / characters).toFixed(1)} bits a character.` : "";
    showSizes(messageBytes.length, packetBytes.length, note);
    return `${counted(messageBytes.length, "byte")} in a packet of ${packetBytes.length}. ${note}`;
  }

  function pack() {
    const bytes = encode(message.value);
    if (bytes.length > DATA.longestMessage) {
      return refuse(message, `A message has at most ${counted(DATA.longestMessage, "byte")}.`);
    }
    const packed = kernel.pack(bytes, checked.checked);
    packet.value = toHex(packed);
    announce(describe(bytes, packed));
  }

  function unpack() {
    const hex = packet.value.replace(/\s/g, "");
    if (/[^0-9a-f]/i.test(hex) || hex.length % 2)
      return refuse(packet, "A packet is pairs of the digits 0 to 9 and a to f.");
    const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    const unpacked = bytes.length ? kernel.unpack(bytes, checked.checked) : bytes;
    if (!unpacked) {
      return refuse(packet, `The packet is damaged, or of another model${checked.checked ? ", or has no check" : ""}.`);
    }
    message.value = decode(unpacked);
    announce(`${message.value}. ${describe(unpacked, bytes)}`);
  }

  let convert = pack; // in the direction of the last edit
  message.addEventListener("input", () => (convert = pack)());
  packet.addEventListener("input", () => (convert = unpack)());
  checked.addEventListener("input", () => convert());
  showSizes(0, 0, "");
});
