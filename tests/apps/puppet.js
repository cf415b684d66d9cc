'use strict';
// Evaluates each line of its input, so that a scenario can say what the program does. Answers "done".
const readline = require('node:readline');

globalThis.require = require;
globalThis.kept = [];
globalThis.Session = class Session {
  data = new Array(20).fill(1);
};
readline.createInterface({ input: process.stdin }).on('line', async (line) => {
  await (0, eval)(line);
  console.log('done');
});
console.log('ready');
