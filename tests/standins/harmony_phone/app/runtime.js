'use strict';
// The app's process, which obeys the device: each line is answered with lines and an empty one.
const fs = require('fs');
const readline = require('readline');
const { router, handles, moduleRecord } = require('./music');
const { walk, serialise } = require('./snapshot');

const topPage = () => router.pages.at(-1);
const heap = () =>
  walk({
    LocalHandleRoot: handles.local,
    GlobalHandleRoot: handles.global,
    VMRoot: [moduleRecord],
    FrameRoot: [],
    ...(handles.tracked.length && { GlobalHandleObject: handles.tracked }),
  });

function describe({ type, id, text, flags, top, bottom, children }, depth) {
  const line = [depth, type, id, text, flags, 40, top, 1040, bottom].join('\t');
  return [line, ...children.flatMap((child) => describe(child, depth + 1))];
}

const requests = {
  open: (page) => router.open(page),
  back: () => (router.back() ? [] : ['leave']),
  gc: () => [], // a walk never meets garbage
  dump: (file) => fs.writeFileSync(file, serialise(heap())),
  usage: () => ['size', 'nativeSize'].map((key) => heap().reduce((sum, node) => sum + node[key], 0)),
  views: () => [
    topPage().constructor.name.replace('Page', ''),
    '0\troot\t\t\t\t0\t0\t1080\t2400',
    ...topPage().components.flatMap((component) => describe(component, 1)),
  ],
  tap(x, y) {
    const hit = topPage().components.find(({ top, bottom }) => x >= 40 && x < 1040 && y >= top && y < bottom);
    if (hit?.flags.includes('clickable')) topPage().onClick(hit);
  },
  type(text) {
    const field = topPage().components.find(({ flags }) => flags.includes('focused'));
    if (field) field.text += text;
  },
};

readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const [name, ...words] = line.split('\t');
  process.stdout.write([...(requests[name](...words) ?? []), ''].join('\n') + '\n');
});
