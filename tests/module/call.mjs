// Reads calls as JSON, makes them on the module that is named, and prints the results. Bytes travel as {hex: "..."}.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { load, FlashgramError } = await import(pathToFileURL(process.argv[2]));
const model = await load({ memory: Number(process.argv[3]) });
const calls = JSON.parse(readFileSync(0, "utf8"), (_, value) =>
  value?.hex === undefined ? value : Buffer.from(value.hex, "hex"),
);

function call([name, ...values]) {
  try {
    const result = model[name](...values) ?? (name === "saveMemory" ? values[0] : null);
    return result instanceof Uint8Array ? { hex: Buffer.from(result).toString("hex") } : result;
  } catch (error) {
    if (!(error instanceof FlashgramError)) throw error;
    return { error: error.message };
  }
}

console.log(JSON.stringify(calls.map(call)));
