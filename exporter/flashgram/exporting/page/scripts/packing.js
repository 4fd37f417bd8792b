// A message and its packet. Whichever is edited, the other follows.

PARTS.push((model) => {
  const [message, packet, form, checked] = ["message", "packet", "form", "checked"].map(byId);
  const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const fromHex = (text) =>
    /^([0-9a-f]{2})*$/i.test(text) && Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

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

  function describe(packetBytes) {
    const [messageBytes, characters] = [new TextEncoder().encode(message.value), [...message.value].length];
    const note = characters ? `${((8 * packetBytes.length) / characters).toFixed(1)} bits a character.` : "";
    showSizes(messageBytes.length, packetBytes.length, note);
    return `${counted(messageBytes.length, "byte")} in a packet of ${packetBytes.length}. ${note}`;
  }

  function pack() {
    try {
      const packed = model[form.value](message.value, { bare: !checked.checked });
      packet.value = typeof packed === "string" ? packed : toHex(packed);
      announce(describe(packed));
    } catch (error) {
      refuse(message, mistakeIn(error));
    }
  }

  function unpack() {
    const typed = packet.value.replace(/\s/g, "");
    const data = model.isPacked(typed) ? typed : fromHex(typed);
    if (!data) return refuse(packet, "A packet is pairs of the digits 0 to 9 and a to f, or the printable form.");
    try {
      const isWrapped = typeof data === "string" || (form.value !== "pack" && model.isPacked(data));
      message.value = isWrapped ? model.receive(data) : typed && model.unpack(data, { bare: !checked.checked });
      announce(`${message.value}. ${describe(data)}`);
    } catch (error) {
      refuse(packet, mistakeIn(error));
    }
  }

  let convert = pack; // in the direction of the last edit
  message.addEventListener("input", () => (convert = pack)());
  packet.addEventListener("input", () => (convert = unpack)());
  for (const choice of [form, checked]) choice.addEventListener("input", () => convert());
  showSizes(0, 0, "");
});
