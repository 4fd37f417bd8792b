// The types of a module that `flashgram module` wrote.

/** Opens the model. `memory` gives it 128 to 65,535 bytes in which to learn words. Each model has its own. */
export function load(options?: { memory?: number }): Promise<Model>;

/** Whose public text the model was counted from. Show it where you show your program's other credits. */
export const credits: string;

/** Something that the caller or the sender can put right. The message names the cause. */
export class FlashgramError extends Error {}

export type Bytes = ArrayBufferView | ArrayBuffer;

export interface PackOptions {
  /** Leaves out the check that notices damage or another model. */
  bare?: boolean;
}

export interface Prediction {
  word: string;
  probability: number;
}

export interface Sampling {
  /** The same seed gives the same lines, here, in Python and on a board. 1 by default. */
  seed?: number;
  /** 0 is greedy, and above 1 is more random. 1 by default. */
  temperature?: number;
  /** Choose among so many of the likeliest words. 0, the default, is no limit. */
  topK?: number;
  /** The most tokens in a line. 60 by default. */
  length?: number;
  /** 1 is plain sampling, word by word, and more look for a whole sentence. By default, as the model's console does. */
  tries?: number;
  /** A whole sentence of at most so many characters, with the prompt. */
  width?: number;
  /** A word that the line must hold. */
  about?: string;
}

export interface Token {
  /** As it stands in the line, with the space before it. */
  text: string;
  /** After the tokens before it. It is missing for an unknown word, and for one that a stored phrase supplied. */
  probability?: number;
  /** The highest table that holds the word or its class, such as "3-gram". */
  table?: string;
}

export interface Line {
  continuation: string;
  words: Token[];
  /** "cycle" is where greedy decoding would repeat itself for ever. */
  stop: "end" | "length" | "cycle";
  /** The prompt was a question or a whole sentence, and the model knows no topic of it. The line is about any. */
  offTopic: boolean;
  /** Where a stored ending begins among `words`, and the endings that these settings could draw there. */
  joint: { at: number; endings: { text: string; probability: number }[] } | null;
}

export interface Answer {
  /** Empty for a fortune, and where the question named nothing but the topic. */
  topic: string;
  sentence: string;
  /** Both, as a board writes them. */
  text: string;
}

export interface Model {
  readonly purpose: "writing" | "typing" | "messages" | "plain" | "answers";

  /** The shortest form. Text is packed as UTF-8. Only a model for messages packs. */
  pack(message: string | Bytes, options?: PackOptions): Uint8Array;
  /** Throws if the packet is damaged or of another model. `bare` must be as it was for `pack`. */
  unpack(packet: Bytes, options?: PackOptions): string;
  unpackBytes(packet: Bytes, options?: PackOptions): Uint8Array;
  /** Holds no zero byte, so a link may end it or pad it with zeros. */
  packFramed(message: string | Bytes, options?: PackOptions): Uint8Array;
  /** For a link that carries only printable text. */
  packPrintable(message: string | Bytes, options?: PackOptions): string;
  /**
   * Unpacks the framed or printable form, and passes plain text on. If the sender had another model, it says which.
   * It takes a bare packet only with `bare`, since one flipped bit makes a checked packet look bare.
   */
  receive(data: string | Bytes, options?: PackOptions): string;
  receiveBytes(data: string | Bytes, options?: PackOptions): Uint8Array;
  /** Whether this begins as a framed or printable packet of any model does. Only `receive` finds damage. */
  isPacked(data: string | Bytes): boolean;

  /** The likeliest words that complete the text's last word, or follow its last space. At most 255, and 3 by default. */
  suggest(text: string, count?: number): Prediction[];
  /**
   * The likeliest words after the text that begin with these keys or, if `whole`, have just these.
   * The keys are a phone's, or those of a `layout` such as "1abcdef 2ghijkl 3mnopqr 4stuvwxyz".
   */
  keypad(text: string, digits: string, count?: number, options?: { layout?: string; whole?: boolean }): Prediction[];
  /** The next letter, apostrophe or space, the likeliest first. */
  nextLetters(text: string): Prediction[];
  /** The word that is still being typed at the end of the text, which a suggestion replaces. */
  unfinished(text: string): string;
  /** Remembers the words of each line. Like saving and loading, it throws if `load` was given no memory. */
  learn(lines: string): void;
  /** Takes these words out of the memory, or all. */
  forget(words?: string): void;
  /** Writes the bytes that a board would write into an EEPROM of this size. */
  saveMemory(storage: Bytes): void;
  /** False if the storage holds no sound save; the memory then stays as it is. */
  loadMemory(storage: Bytes): boolean;

  /** Null if the model knows nothing about that. Asking again gives the topic's next sentence, if it has several. */
  ask(question: string): Answer | null;
  /** Every card comes once before one comes again. */
  drawCard(): Answer;
  /** Starts the cards anew, in the order that a board has with this seed. A model starts with seed 1. */
  shuffle(seed: number): void;
  /** The topics that begin as the text does, the most important first. At most 255, and 3 by default. */
  suggestTopics(text: string, count?: number): string[];

  /** One continuation of the prompt. A model for answers shuffles its cards, and then answers or draws one. */
  write(prompt?: string, sampling?: Sampling): string;
  /** `count` continuations, from one stream of random numbers. */
  generate(prompt?: string, sampling?: Sampling & { count?: number }): Line[];
  /** The likeliest next words. The word null is the end of the line. At most 255, and 10 by default. */
  nextWords(prompt: string, count?: number): (Required<Token> & { word: string | null })[];
  /** A text, split as the model splits it. */
  read(text: string): Token[];
  /** Gives text that looks the same the same code points. Every call but those for messages does this first. */
  normalize(text: string): string;
}
