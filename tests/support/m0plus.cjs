// Runs an image of flash on rp2040js's Cortex-M0+, with plain memory in the place of the chip.
// Prints the cycles of the first call of one function, and how many of its pushes held LR.
const { readFileSync } = require("node:fs");
const [core_module, image, address] = process.argv.slice(2);
const { CortexM0Core } = require(core_module);

const BYTES = 1 << 22;
const memories = { 0: Buffer.alloc(BYTES), 2: Buffer.alloc(BYTES) };
readFileSync(image).copy(memories[0]);

const fail = (...words) => {
  throw new Error(words.join(" "));
};
const bus = { logger: { warn: fail }, onBreak: fail };
for (const size of [1, 2, 4]) {
  bus[`readUint${8 * size}`] = (at) => memories[at >>> 28].readUIntLE(at % BYTES, size);
  bus[`writeUint${8 * size}`] = (at, value) =>
    memories[at >>> 28].writeUIntLE((value >>> 0) % 2 ** (8 * size), at % BYTES, size);
}

const core = new CortexM0Core(bus);
core.reset();
while (core.PC !== Number(address)) {
  core.executeInstruction();
}
const back = core.LR & ~1;
let [cycles, pushes] = [0, 0];
while (core.PC !== back) {
  pushes += bus.readUint16(core.PC) >> 8 === 0xb5;
  cycles += core.executeInstruction();
}
console.log(cycles, pushes);
