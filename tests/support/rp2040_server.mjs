// Runs a flash image on rp2040js, halted at reset, and serves GDB on a free port of 127.0.0.1.
// Usage: node rp2040_server.mjs PACKAGE_FOLDER IMAGE.bin. It prints the port.
import { readFileSync } from "node:fs";
import { createServer } from "node:net";

const [folder, image] = process.argv.slice(2);
const load = (name) => import(`${folder}/dist/esm/${name}.js`);
const { Simulator } = await load("simulator");
const { GDBServer } = await load("gdb/gdb-server");
const { GDBConnection } = await load("gdb/gdb-connection");
const { ConsoleLogger, LogLevel } = await load("utils/logging");

const FLASH = 0x10000000;
const simulator = new Simulator();
const chip = simulator.rp2040;
chip.logger = new ConsoleLogger(LogLevel.Error, false);
chip.flash.set(readFileSync(image));
// The package has no boot ROM, so this does what one would.
chip.core.VTOR = FLASH;
chip.core.SP = chip.readUint32(FLASH);
chip.core.PC = chip.readUint32(FLASH + 4) & ~1;

// The package sleeps through SysTick, and through an interrupt that is pending already.
const tick = simulator.clock.tick.bind(simulator.clock);
simulator.clock.tick = (nanoseconds) => {
  tick(nanoseconds);
  const { core } = chip;
  if (core.pendingSystick || core.pendingInterrupts & core.enabledInterrupts) core.waiting = false;
};

const server = new GDBServer(simulator);
server.logger = chip.logger;
const listener = createServer((socket) => {
  socket.setNoDelay(true);
  const connection = new GDBConnection(server, (data) => socket.write(data));
  // The package sees an interrupt only at the start of what it is fed.
  socket.on("data", (data) => {
    for (const piece of data.toString("latin1").split(/(?=\x03)/)) connection.feedData(piece);
  });
  socket.on("error", () => server.removeConnection(connection));
});
listener.listen(0, "127.0.0.1", () => console.log(listener.address().port));
