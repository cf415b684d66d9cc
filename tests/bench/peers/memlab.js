'use strict';
// Usage: node memlab.js SNAPSHOT. Prints the class table and the 20 largest holders.
const { getFullHeapFromFile } = require('@memlab/heap-analysis');

getFullHeapFromFile(process.argv[2]).then((heap) => {
  const classes = {};
  const top = [];
  heap.nodes.forEach((node) => {
    const name = node.type === 'object' ? node.name : `(${node.type})`;
    const row = Object.hasOwn(classes, name) ? classes[name] : (classes[name] = [0, 0]);
    row[0]++;
    row[1] += node.self_size;
    if (top.length < 20 || node.retainedSize > top[19][1]) {
      top.push([`@${node.id}`, node.retainedSize]);
      top.sort((a, b) => b[1] - a[1]).splice(20);
    }
  });
  console.log(JSON.stringify({ classes, top }));
});
