'use strict';
// Usage: node devtools.js SNAPSHOT. Drives DevTools' two heap snapshot workers as its front end does, and prints the
// class table and the 20 largest holders.
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { MessageChannel, Worker } = require('node:worker_threads');

const BUNDLE = path.join(__dirname, 'node_modules/chrome-devtools-mcp/out/Default/gen/src/third_party');
const SCRIPT = path.join(BUNDLE, 'devtools-heap-snapshot-worker.js');
const LOADER = 1;
const SNAPSHOT = 2;
const LARGEST = 3;

async function startWorker() {
  const worker = new Worker(SCRIPT, { resourceLimits: { maxOldGenerationSizeMb: 8192 } });
  await once(worker, 'message');
  const pending = new Map();
  let calls = 0;
  worker.on('message', ({ callId, error, result }) => pending.get(callId)?.(error, result));
  return (message, ports = []) =>
    new Promise((resolve, reject) => {
      pending.set(++calls, (error, result) => (error ? reject(new Error(error)) : resolve(result)));
      worker.postMessage({ ...message, callId: calls }, ports);
    });
}

async function main() {
  const [first, second] = await Promise.all([startWorker(), startWorker()]);
  const make = (objectId, methodName, methodArguments, newObjectId, ports) =>
    first({ disposition: 'factory', objectId, methodName, methodArguments, newObjectId }, ports);
  const call = (objectId, methodName, ...methodArguments) =>
    first({ disposition: 'method', objectId, methodName, methodArguments });
  await first({ disposition: 'createLoader', objectId: LOADER });
  for await (const chunk of fs.createReadStream(process.argv[2], { encoding: 'utf8', highWaterMark: 1 << 20 })) {
    await call(LOADER, 'write', chunk);
  }
  await call(LOADER, 'close');
  const { port1, port2 } = new MessageChannel();
  await second({ disposition: 'setupForSecondaryInit', objectId: LOADER }, [port2]);
  await make(LOADER, 'buildSnapshot', [], SNAPSHOT, [port1]);

  const classes = new Map();
  for (const { name, count, self, maxRet } of Object.values(await call(SNAPSHOT, 'aggregatesWithFilter', {}))) {
    const [counted, shallow, retained] = classes.get(name) ?? [0, 0, 0];
    classes.set(name, [counted + count, shallow + self, retained + maxRet]);
  }
  await make(SNAPSHOT, 'queryObjects', [{ minRetainedSize: 30000 }], LARGEST);
  const { items } = await call(LARGEST, 'serializeItemsRange', 0, 60);
  const top = items.filter((node) => node.type !== 'synthetic').map((node) => [`@${node.id}`, node.retainedSize]);
  console.log(JSON.stringify({ classes: Object.fromEntries(classes), top: top.slice(0, 20) }));
  process.exit(0);
}

main();
