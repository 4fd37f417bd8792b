// node rp2040.js FIRMWARE.bin: an emulated RP2040, with UART0 on standard input and output.
const { readFileSync } = require("node:fs");
const { RP2040 } = require("rp2040js");

const STEPS_BETWEEN_TRANSFERS = 20000;
const chip = new RP2040();
const uart = chip.uart[0];
const incoming = [];
const outgoing = [];

// A real Cortex-M0+ faults on an unaligned access, which the emulator lets pass.
for (const [method, size] of Object.entries({ readUint16: 2, readUint32: 4, writeUint16: 2, writeUint32: 4 })) {
  const access = chip[method].bind(chip);
  chip[method] = (address, value) => {
    if (address % size) throw new Error(`unaligned ${method} at ${address.toString(16)}`);
    return access(address, value);
  };
}

chip.flash.set(readFileSync(process.argv[2]));
chip.core.SP = chip.flashView.getUint32(0, true);
chip.core.PC = chip.flashView.getUint32(4, true) & ~1;
uart.onByte = (byte) => outgoing.push(byte);
process.stdin.on("data", (bytes) => incoming.push(...bytes)).on("end", () => process.exit());

(function run() {
  while (incoming.length && !uart.rxFIFO.full) uart.feedByte(incoming.shift());
  for (let step = 0; step < STEPS_BETWEEN_TRANSFERS; step++) chip.core.executeInstruction();
  if (outgoing.length) process.stdout.write(Buffer.from(outgoing.splice(0)));
  setImmediate(run);
})();
