'use strict';
/* global window, history, document */
// Usage: node gauge.js BROWSER URL. For the truth runs: gives a page the other programs' protocol.
const readline = require('node:readline');
const puppeteer = require('../../peers/node_modules/puppeteer-core');

async function visit(times) {
  const after = (act) => new Promise((resolve) => {
    window.addEventListener('hashchange', resolve, { once: true });
    act();
  });
  for (let done = 0; done < times; done++) {
    await after(() => document.querySelector('#open').click());
    await after(() => history.back());
  }
}

async function main([executablePath, url]) {
  const browser = await puppeteer.launch({ executablePath, args: ['--disable-ipc-flooding-protection'] });
  const page = await browser.newPage();
  await page.goto(url);
  const session = await page.createCDPSession();
  console.log('ready');
  for await (const line of readline.createInterface({ input: process.stdin })) {
    if (line !== 'measure') {
      await page.evaluate(visit, Number(line));
      console.log('done');
      continue;
    }
    await session.send('HeapProfiler.collectGarbage');
    const { nodes, jsEventListeners } = await session.send('Memory.getDOMCounters');
    console.log(`bytes ${(await session.send('Runtime.getHeapUsage')).usedSize} nodes ${nodes} listeners ${jsEventListeners}`);
  }
  await browser.close();
}

main(process.argv.slice(2));
