'use strict';
// The JavaScript side of each case in addon.c.
const addon = require(process.env.ADDON);

global.nativeBytes = addon.nativeBytes;

class Clip {
  samples = new Array(40).fill(0);
}

module.exports = {
  'replaced-callback': (leaky) => () => {
    const clip = new Clip();
    addon.setCallback(leaky, () => clip.samples.length);
  },
  'weak-handles': (leaky) => () => {
    for (let track = 0; track < 3; track++) addon.trackWeakly(leaky, new Clip());
  },
  'no-finalizer': (leaky) => () => addon.wrapDecoder(leaky, new Clip()),
  'string-copy': (leaky) => (id) => addon.hashText(leaky, `line ${id} `.repeat(30)),
  'async-callback': (leaky) => () => new Promise((resolve) => addon.startJob(leaky, resolve)),
  'unsettled-promise': (leaky) => () => {
    const clip = new Clip();
    addon.requestFrame(leaky, 1).then(() => clip.samples.pop());
  },
};
