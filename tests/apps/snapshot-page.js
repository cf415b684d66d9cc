'use strict';
// Usage: node snapshot-page.js SCRIPT OUT CHROMIUM [OPTION...]. Runs the script in an empty page and saves its heap.
const { spawn } = require('node:child_process');
const fs = require('node:fs');

const [script, out, program, ...options] = process.argv.slice(2);
const browser = spawn(program, [...options, '--remote-debugging-pipe'], {
  stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
});
const pending = new Map();
const chunks = [];
let unread = '';

browser.stdio[4].setEncoding('utf8').on('data', (data) => {
  const messages = (unread + data).split('\0');
  unread = messages.pop();
  for (const { id, result, method, params } of messages.map((message) => JSON.parse(message))) {
    if (method === 'HeapProfiler.addHeapSnapshotChunk') chunks.push(params.chunk);
    pending.get(id)?.(result);
  }
});

function call(method, params, sessionId) {
  return new Promise((resolve) => {
    pending.set(pending.size + 1, resolve);
    browser.stdio[3].write(`${JSON.stringify({ id: pending.size, method, params, sessionId })}\0`);
  });
}

async function main() {
  const { targetId } = await call('Target.createTarget', { url: 'about:blank' });
  const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
  const afterPaint = 'new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100)))';
  await call('Runtime.evaluate', { expression: `${script}; ${afterPaint}`, awaitPromise: true }, sessionId);
  await call('HeapProfiler.takeHeapSnapshot', {}, sessionId);
  fs.writeFileSync(out, chunks.join(''));
  await call('Browser.close');
}

main();
