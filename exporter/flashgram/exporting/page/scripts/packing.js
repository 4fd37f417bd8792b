// A message and its packet. Whichever is edited, the other follows.

const [message, packet, form, checked, notes] = ["message", "packet", "form", "checked", "packing-notes"].map(byId);
const BARE = "If it was sent without a check, choose its form and then turn the check off.";
const UNCHECKED = "Without a check, a damaged packet or the wrong form gives a wrong message.";

function showSizes(packed, warning = "") {
  const [bytes, bits] = [encode(message.value).length, (8 * packed.length) / characters(message.value)];
  const sizes = `${bytes} bytes in a packet of ${packed.length}, or ${bits.toFixed(1)} bits a character.`;
  notes.textContent = message.value && `${sizes} ${warning}`;
  showMistake(packet);
  announce(`${message.value}. ${notes.textContent}`);
}

function refuse(field, mistake) {
  (field === message ? packet : message).value = notes.textContent = "";
  showMistake(field, mistake);
}

function pack() {
  try {
    const packed = model[form.value](message.value, { bare: !checked.checked });
    packet.value = typeof packed === "string" ? packed : toHex(packed);
    showSizes(packed);
  } catch (error) {
    refuse(message, error.message);
  }
}

// The check tells which form a packet has. Almost any bytes are a bare packet, so that is tried last, and only if
// the check is turned off.
function unpack() {
  const typed = packet.value.replace(/\s/g, "");
  const isPrintable = model.isPacked(typed);
  if (!typed) return refuse(packet);
  if (!isPrintable && !/^([0-9a-f]{2})*$/i.test(typed)) {
    return refuse(packet, "A packet is pairs of the digits 0 to 9 and a to f, or the printable form.");
  }
  const [data, forms] = isPrintable ? [typed, ["packPrintable"]] : [fromHex(typed), ["pack", "packFramed"]];
  const chosen = forms.includes(form.value) ? form.value : forms[0];
  let mistake;
  for (const [tried, bare] of [...forms.map((each) => [each, false]), [chosen, !checked.checked]]) {
    try {
      if (tried !== "pack" && !model.isPacked(data)) throw new FlashgramError("This is no frame, or it is damaged.");
      message.value = tried === "pack" ? model.unpack(data, { bare }) : model.receive(data, { bare });
      [form.value, checked.checked] = [tried, !bare];
      return showSizes(data, bare ? UNCHECKED : "");
    } catch (error) {
      mistake = error.message;
    }
  }
  refuse(packet, `${mistake} ${checked.checked && !isPrintable ? BARE : ""}`);
}

message.oninput = pack;
packet.oninput = unpack;
// Another form or check packs the same message again. Only a packet that was refused is read again.
form.oninput = checked.oninput = () => (message.value ? pack() : unpack());
