// The makers' Buttplug server (compiled to WebAssembly) on a loopback socket, with pretend Web Bluetooth.
// Orders come as JSON lines on standard input; what toys and the server are sent goes to standard output.
import { readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { WebSocketServer } from "ws";

const report = (event) => process.stdout.write(JSON.stringify(event) + "\n");
// The server panics where a newer one would send an Error.
process.on("uncaughtException", (error) => report({ panic: String(error) }));
console.log = console.error;

const toys = new Map();
let waitingScans = [];

function makeToy({ id, name, services, replies }) {
  const characteristics = new Map();
  const notify = (text) => {
    for (const each of characteristics.values()) {
      if (!each.notifying) continue;
      each.value = new DataView(new TextEncoder().encode(text).slice().buffer);
      each.oncharacteristicvaluechanged?.({ target: each });
    }
  };
  const makeCharacteristic = (uuid) => ({
    uuid,
    async writeValue(data) {
      const bytes = Buffer.from(Uint8Array.from(data));
      report({ toy: id, hex: bytes.toString("hex") });
      const reply = replies[bytes.toString("latin1")];
      if (reply) setTimeout(() => notify(reply), 5);
    },
    readValue: async () => new DataView(Uint8Array.of(100).buffer),
    async startNotifications() {
      this.notifying = true;
      return this;
    },
  });
  const service = {
    async getCharacteristic(uuid) {
      if (!characteristics.has(uuid)) characteristics.set(uuid, makeCharacteristic(uuid));
      return characteristics.get(uuid);
    },
  };
  const gatt = {
    connect: async () => gatt,
    disconnect() {},
    async getPrimaryService(uuid) {
      if (!services.includes(uuid)) throw new Error("no such service");
      return service;
    },
  };
  return { id, name, gatt, offered: false };
}

// Each scan finds one toy, and lasts until there is one to find.
function answerScans() {
  const toy = [...toys.values()].find((each) => !each.offered);
  if (!toy || !waitingScans.length) return;
  toy.offered = true;
  waitingScans.shift()(toy);
}

globalThis.Window = class Window {};
const window = Object.assign(new Window(), {
  navigator: {
    bluetooth: {
      requestDevice: () =>
        new Promise((resolve) => {
          waitingScans.push(resolve);
          answerScans();
        }),
    },
  },
  performance,
  crypto,
  setTimeout: (callback, delay) => Number(setTimeout(callback, delay)),
});
globalThis.self = globalThis.window = window.self = window.window = window;

const dist = new URL("node_modules/buttplug-wasm/dist/", import.meta.url);
const wasm = await import(new URL(readdirSync(dist).find((file) => file.startsWith("buttplug_wasm-")), dist));
await wasm.__tla;

const listener = new WebSocketServer({ host: "127.0.0.1", port: 0 });
listener.on("listening", () => report({ port: listener.address().port }));
listener.on("connection", (socket) => {
  // Each client gets a new server, which has yet to find any toy.
  waitingScans = [];
  for (const toy of toys.values()) toy.offered = false;
  const reply = (bytes) => socket.send(new TextDecoder().decode(bytes));
  const server = wasm.buttplug_create_embedded_wasm_server(reply);
  socket.on("error", () => {});
  socket.on("close", () => report({ closed: true }));
  socket.on("message", (frame) => {
    report({ frame: JSON.parse(frame) });
    wasm.buttplug_client_send_json_message(server, new Uint8Array(frame), reply);
  });
});

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if (order.on) {
    toys.set(order.on.id, makeToy(order.on));
    answerScans();
  } else {
    const toy = toys.get(order.off);
    toys.delete(order.off);
    toy.ongattserverdisconnected?.({ target: toy });
  }
}
process.exit(0);
