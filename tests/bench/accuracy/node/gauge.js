'use strict';
// Preloaded for the truth runs: on SIGUSR2, collects and prints the bytes in use.
const { setImmediate: turn } = require('node:timers/promises');

process.on('SIGUSR2', async () => {
  // Finalizers run between turns, and may free more.
  for (let round = 0; round < 2; round++) {
    global.gc();
    await turn();
  }
  const { heapUsed, external } = process.memoryUsage();
  console.log(`bytes ${heapUsed + external + (global.nativeBytes?.() ?? 0)}`);
});
