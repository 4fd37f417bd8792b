// A message and its packet. Whichever is edited, the other follows.

PARTS.push((model) => {
  const [message, packet, form, checked] = ["message", "packet", "form", "checked"].map(byId);
  const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const fromHex = (text) =>
    /^([0-9a-f]{2})*$/i.test(text) && Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const BARE = "If it was sent without a check, choose its form and then turn the check off.";
  const UNCHECKED = "Without a check, a damaged packet or the wrong form gives a wrong message.";

  function showSizes(packed, warning = "") {
    const [bytes, bits] = [new Blob([message.value]).size, (8 * packed.length) / [...message.value].length];
    const sizes = `${bytes} bytes in a packet of ${packed.length}, or ${bits.toFixed(1)} bits a character.`;
    byId("packing-notes").textContent = message.value && `${sizes} ${warning}`;
    showMistake(packet);
    announce(`${message.value}. ${byId("packing-notes").textContent}`);
  }

  function refuse(field, mistake) {
    (field === message ? packet : message).value = byId("packing-notes").textContent = "";
    showMistake(field, mistake);
  }

  function pack() {
    try {
      const packed = model[form.value](message.value, { bare: !checked.checked });
      packet.value = typeof packed === "string" ? packed : toHex(packed);
      showSizes(packed);
    } catch (error) {
      refuse(message, mistakeIn(error));
    }
  }

  // Returns the text of a packet in this form, or else the mistake.
  function read(data, form, bare) {
    try {
      if (form !== "pack" && !model.isPacked(data)) return { mistake: "This is no frame, or it is damaged." };
      return { form, bare, text: form === "pack" ? model.unpack(data, { bare }) : model.receive(data, { bare }) };
    } catch (error) {
      return { mistake: mistakeIn(error) };
    }
  }

  // The check tells which form a packet has. Almost any bytes are a bare packet, so that is tried last, and only if
  // the check is turned off.
  function unpack() {
    const typed = packet.value.replace(/\s/g, "");
    const isPrintable = model.isPacked(typed);
    const data = isPrintable ? typed : fromHex(typed);
    if (!typed) return refuse(packet);
    if (!data) return refuse(packet, "A packet is pairs of the digits 0 to 9 and a to f, or the printable form.");
    const forms = isPrintable ? ["packPrintable"] : ["pack", "packFramed"];
    const chosen = forms.includes(form.value) ? form.value : forms[0];
    const readings = [...forms.map((form) => read(data, form, false)), read(data, chosen, !checked.checked)];
    const found = readings.find(({ mistake }) => !mistake);
    if (!found) return refuse(packet, `${readings.at(-1).mistake} ${checked.checked && !isPrintable ? BARE : ""}`);
    [message.value, form.value, checked.checked] = [found.text, found.form, !found.bare];
    showSizes(data, found.bare ? UNCHECKED : "");
  }

  message.addEventListener("input", pack);
  packet.addEventListener("input", unpack);
  // Another form or check packs the same message again. Only a packet that was refused is read again.
  for (const choice of [form, checked]) choice.addEventListener("input", () => (message.value ? pack() : unpack()));
});
