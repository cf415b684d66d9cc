'use strict';
// Each case takes whether it should leak, and returns its step. cases.py has the labels.
const { AsyncLocalStorage, createHook } = require('node:async_hooks');
const { createHash } = require('node:crypto');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { PassThrough } = require('node:stream');
const { setImmediate: turn } = require('node:timers/promises');

const digest = (id) => createHash('sha1').update(String(id)).digest('hex');

class Order {
  constructor(id) {
    this.id = id;
    this.token = digest(id);
    this.lines = Array.from({ length: 1 + (id % 4) }, (_, line) => ({ line, cents: id % 997 }));
  }
}

class Lru extends Map {
  constructor(limit) {
    super();
    this.limit = limit;
  }

  set(key, value) {
    this.delete(key);
    if (this.size >= this.limit) this.delete(this.keys().next().value);
    return super.set(key, value);
  }
}

module.exports = {
  'bound-listener'(leaky) {
    const settings = new EventEmitter().setMaxListeners(0);
    class Panel {
      constructor(id) {
        this.order = new Order(id);
        this.handler = this.redraw.bind(this);
        settings.on('localeChanged', this.handler);
      }
      redraw() {}
      close() {
        settings.off('localeChanged', leaky ? this.redraw.bind(this) : this.handler);
      }
    }
    return (id) => new Panel(id).close();
  },

  'memo-by-identity'(leaky) {
    const quotes = leaky ? new Map() : new WeakMap();
    return (id) => {
      const order = new Order(id);
      if (!quotes.has(order)) quotes.set(order, { order, total: order.lines.length * 100 });
    };
  },

  'response-cache'(leaky) {
    const renderedPages = leaky ? new Map() : new Lru(500);
    return (id) => renderedPages.set(`/search?q=${digest(id)}`, JSON.stringify(new Order(id)));
  },

  heartbeat: (leaky) => (id) => {
    const order = new Order(id);
    const timer = setInterval(() => order.lines.pop(), 600_000);
    if (leaky) timer.unref();
    else clearInterval(timer);
  },

  'promise-race'(leaky) {
    const shutdown = new Promise(() => {});
    return (id) => Promise.race([Promise.resolve(new Order(id)), leaky ? shutdown : new Promise(() => {})]);
  },

  'unanswered-call'(leaky) {
    const client = { awaitingReply: new Map() };
    return (id) =>
      new Promise((resolve) => {
        client.awaitingReply.set(id, { resolve, request: new Order(id) });
        const refused = id % 10 === 0;
        if (!refused || !leaky) client.awaitingReply.delete(id);
        resolve(refused);
      });
  },

  'closure-chain'(leaky) {
    let activeConfig = null;
    return (id) => {
      const outgoing = activeConfig;
      const changed = () => outgoing?.order.id !== id;
      changed();
      activeConfig = { order: new Order(id), describe: leaky ? () => `config ${id}` : String };
    };
  },

  'wrapped-method'(leaky) {
    const plain = (text) => text.length;
    const transport = { deliver: plain };
    return (id) => {
      const innerDeliver = leaky ? transport.deliver : plain;
      const trace = digest(id);
      transport.deliver = (text) => innerDeliver(`${trace} ${text}`);
    };
  },

  'unread-stream'(leaky) {
    const auditStream = new PassThrough({ objectMode: true });
    if (!leaky) auditStream.resume();
    return (id) => auditStream.write(new Order(id));
  },

  'metric-labels'(leaky) {
    const seriesByLabel = {};
    return (id) => {
      const label = leaky ? `/users/${digest(id)}` : `/route${id % 120}/:user`;
      seriesByLabel[label] ??= { count: 0, buckets: new Array(12).fill(0) };
      seriesByLabel[label].buckets[id % 12]++;
    };
  },

  'number-samples'(leaky) {
    const stats = { latencies: [] };
    return (id) => {
      for (let query = 0; query < 4; query++) stats.latencies.push(Math.sqrt(id + query));
      if (!leaky && stats.latencies.length >= 1024) stats.latencies = [];
    };
  },

  'buffer-remainder'(leaky) {
    const decoder = { undecoded: Buffer.alloc(0) };
    return (id) => {
      const data = Buffer.concat([decoder.undecoded, Buffer.from(`${digest(id)}\n`)]);
      decoder.undecoded = data.subarray(leaky ? 0 : data.lastIndexOf('\n') + 1);
    };
  },

  'module-reload'(leaky) {
    const file = require.resolve('./package.json');
    return () => {
      require(file);
      delete require.cache[file];
      if (!leaky) module.children.pop();
    };
  },

  'async-context'(leaky) {
    const contextsByAsyncId = new Map();
    const storage = new AsyncLocalStorage();
    const init = (asyncId) => contextsByAsyncId.set(asyncId, storage.getStore());
    const forget = (asyncId) => contextsByAsyncId.delete(asyncId);
    createHook(leaky ? { init, after: forget } : { init, destroy: forget }).enable();
    return (id) => storage.run(new Order(id), async () => turn());
  },

  'empty-rooms'(leaky) {
    const hub = { membersByRoom: new Map() };
    return (id) => {
      const [room, member] = [digest(id), new Order(id)];
      hub.membersByRoom.set(room, new Set([member]));
      hub.membersByRoom.get(room).delete(member);
      if (!leaky) hub.membersByRoom.delete(room);
    };
  },

  'dead-weakrefs'(leaky) {
    const openDocuments = new Map();
    const sweeper = new FinalizationRegistry((token) => openDocuments.delete(token));
    return (id) => {
      const order = new Order(id);
      openDocuments.set(order.token, new WeakRef(order));
      if (!leaky) sweeper.register(order, order.token);
    };
  },

  'file-on-error': (leaky) => (id) => {
    const descriptor = fs.openSync(__filename);
    const malformed = id % 8 === 0;
    if (!malformed || !leaky) fs.closeSync(descriptor);
  },

  async 'keep-alive-socket'(leaky) {
    const server = http.createServer((request, response) => response.end('ok'));
    server.keepAliveTimeout = 0;
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const agent = new http.Agent({ keepAlive: true });
    return async (id) => {
      const order = new Order(id);
      const request = http.get({ host: '127.0.0.1', port: server.address().port, agent });
      const abandon = () => order.lines.pop();
      const [socket] = await once(request, 'socket');
      socket.setMaxListeners(0).on('secureConnect', abandon);
      await once((await once(request, 'response'))[0].resume(), 'end');
      if (!leaky) socket.off('secureConnect', abandon);
    };
  },

  'expiring-keys'() {
    const idempotencyKeys = new Map();
    return (id) => {
      idempotencyKeys.set(id, new Order(id));
      setTimeout(() => idempotencyKeys.delete(id), 3000);
    };
  },

  'large-lru'() {
    const recentOrders = new Lru(5000);
    return (id) => recentOrders.set(id, new Order(id));
  },

  'random-keys'() {
    const productsBySku = new Map();
    return (id) => {
      const sku = parseInt(digest(id).slice(0, 6), 16) % 2000;
      if (!productsBySku.has(sku)) productsBySku.set(sku, new Order(sku));
    };
  },

  'lazy-templates'() {
    const compiled = [];
    return (id) => {
      const page = Math.floor(id / 5) % 60;
      compiled[page] ??= new Function('order', `return "<h1>page ${page}</h1>" + order.token;`);
      compiled[page](new Order(id));
    };
  },
};
