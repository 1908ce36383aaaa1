// Runs a flash image on rp2040js, halted at reset, and serves GDB on a free port of 127.0.0.1.
// Usage: node rp2040_server.mjs PACKAGE_FOLDER IMAGE.bin. It prints the port, and then obeys lines
// on its input: "start" runs the chip with no debugger, "read ADDRESS SIZE" prints RAM in hex, and
// "stamp CODE WORD" has the time in microseconds written to WORD whenever CODE is reached.
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

const [folder, image] = process.argv.slice(2);
const load = (name) => import(`${folder}/dist/esm/${name}.js`);
const { Simulator } = await load("simulator");
const { GDBServer } = await load("gdb/gdb-server");
const { GDBConnection } = await load("gdb/gdb-connection");
const { ConsoleLogger, LogLevel } = await load("utils/logging");

const ROM_ENTRY = 0xee;
const FLASH = 0x10000000;
const RAM = 0x20000000;
const HARD_FAULT = 3;
const BKPT = 0xbe;
const simulator = new Simulator();
const chip = simulator.rp2040;
chip.logger = new ConsoleLogger(LogLevel.Error, false);

// The package has no boot ROM, so this does what one would. Until then, the flash cannot be read.
chip.core.PC = ROM_ENTRY;
const boot = () => {
  chip.flash.set(readFileSync(image));
  chip.core.VTOR = FLASH;
  chip.core.SP = chip.readUint32(FLASH);
  chip.core.PC = chip.readUint32(FLASH + 4) & ~1;
};

// The package sleeps through SysTick, and through an interrupt that is pending already.
const tick = simulator.clock.tick.bind(simulator.clock);
simulator.clock.tick = (nanoseconds) => {
  tick(nanoseconds);
  const { core } = chip;
  if (core.pendingSystick || core.pendingInterrupts & core.enabledInterrupts) core.waiting = false;
};

// The package has no faults. A chip takes one for a write below RAM, for an undefined instruction,
// and for a breakpoint that no debugger is there for.
let badWrite = false;
const write = chip.writeUint32.bind(chip);
chip.writeUint32 = (address, value) => {
  if (address >= RAM - 0x1000 && address < RAM) badWrite = true;
  else write(address, value);
};
const stamps = new Map();
const execute = chip.core.executeInstruction.bind(chip.core);
chip.core.executeInstruction = () => {
  if (chip.core.PC === ROM_ENTRY) boot();
  if (badWrite && chip.core.IPSR !== HARD_FAULT) chip.core.exceptionEntry(HARD_FAULT);
  if (stamps.has(chip.core.PC)) write(stamps.get(chip.core.PC), simulator.clock.nanos / 1000);
  return execute();
};
const faultUnless = (halt) => (code) => {
  const address = (chip.core.PC & ~1) - chip.core.breakRewind;
  if (halt && chip.readUint8(address + 1) === BKPT) return halt(code);
  chip.core.PC = address;
  chip.core.exceptionEntry(HARD_FAULT);
};
chip.onBreak = faultUnless(null);

const server = new GDBServer(simulator);
server.logger = chip.logger;
const listener = createServer((socket) => {
  socket.setNoDelay(true);
  const connection = new GDBConnection(server, (data) => socket.write(data));
  chip.onBreak = faultUnless(chip.onBreak);
  // The package sees an interrupt only at the start of what it is fed.
  socket.on("data", (data) => {
    for (const piece of data.toString("latin1").split(/(?=\x03)/)) connection.feedData(piece);
  });
  socket.on("error", () => server.removeConnection(connection));
});
listener.listen(0, "127.0.0.1", () => console.log(listener.address().port));

for await (const line of createInterface({ input: process.stdin })) {
  const [command, ...words] = line.split(" ");
  const [address, operand] = words.map(Number);
  if (command === "start") simulator.execute();
  else if (command === "stamp") stamps.set(address, operand);
  else console.log(Buffer.from(chip.sram.buffer, address - RAM, operand).toString("hex"));
}
