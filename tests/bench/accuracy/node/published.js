'use strict';
// Each case uses a package in the way that its bug report describes. cases.py has the reports.
const { setImmediate: turn } = require('node:timers/promises');

const release = (name, leaky) => require(`${name}-${leaky ? 'leaky' : 'fixed'}`);

module.exports = {
  vue(leaky) {
    const { effectScope, ref, watch } = release('vue', leaky);
    const store = effectScope(true);
    const volume = ref(0);
    return (id) => {
      const seen = [];
      const stop = store.run(() => watch(volume, (value) => seen.push(value), { flush: 'sync' }));
      volume.value = id;
      stop();
    };
  },

  'graphql-subscriptions'(leaky) {
    const { PubSub, withFilter } = release('subscriptions', leaky);
    const hub = new PubSub();
    const mine = withFilter(() => hub.asyncIterator('message'), (message) => message.room === 'lobby')();
    mine.next();
    return async (id) => {
      await turn();
      await hub.publish('message', { id, room: 'kitchen' });
    };
  },
};
