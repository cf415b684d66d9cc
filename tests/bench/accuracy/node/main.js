'use strict';
// Usage: node main.js MODULE CASE leaky|fixed. Does one step for each line of input, or as many as it says.
const readline = require('node:readline');

async function main([file, name, variant]) {
  const step = await require(file)[name](variant === 'leaky');
  let steps = 0;
  let last = Promise.resolve();
  readline.createInterface({ input: process.stdin }).on('line', (line) => {
    last = last.then(async () => {
      for (let left = Number(line) || 1; left > 0; left--) await step(++steps);
      console.log('done');
    });
  });
  process.stdin.on('end', () => last.then(() => process.exit()));
  console.log('ready');
}

main(process.argv.slice(2));
