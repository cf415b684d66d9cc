'use strict';
// Calls the addon once for each line of its input, in the mode that the line names: here, or with "worker" in a worker.
const { Worker, isMainThread, workerData } = require('node:worker_threads');
const run = require(`${process.cwd()}/handles.node`);

function openPlayer(mode) {
  if (run(mode, mode.includes('call') ? callback() : { samples: new Array(100).fill(0.5) }) !== 2.5) throw new Error('the addon computed something else');
}

class Clip {}

function callback() {
  const clip = new Clip();
  return () => clip;
}

if (isMainThread) {
  const input = require('node:readline').createInterface({ input: process.stdin });
  input.on('line', (line) => {
    if (line.startsWith('worker ')) {
      new Worker(__filename, { workerData: line.slice(7) }).on('exit', (code) => console.log(code ? 'failed' : 'done'));
    } else {
      openPlayer(line);
      setTimeout(() => console.log('done'), 1);
    }
  });
  require('node:child_process').execSync('true');
  console.log('ready');
} else {
  openPlayer(workerData);
}
