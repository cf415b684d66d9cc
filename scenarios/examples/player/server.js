'use strict';
// A small music service. Opening a track makes a player that listens for volume changes.
// Closing it should stop the listening, which happens only with FIXED=1.
const { EventEmitter } = require('node:events');
const http = require('node:http');

const mixer = new EventEmitter().setMaxListeners(0);

class Player {
  /** @param {string} track */
  constructor(track) {
    this.track = track;
    this.volume = 1;
    this.waveform = new Array(256).fill(0.5);
    /** @param {number} volume */
    this.onVolume = (volume) => {
      this.volume = volume;
    };
    mixer.on('volume', this.onVolume);
  }

  close() {
    if (process.env.FIXED === '1') mixer.off('volume', this.onVolume);
  }
}

/** @type {Map<string, Player>} */
const players = new Map();
let lastId = 0;

const server = http.createServer((request, response) => {
  const [, collection, id = ''] = (request.url ?? '').split('/');
  if (request.method === 'POST' && collection === 'players') {
    players.set(String(++lastId), new Player(`track ${lastId}`));
    response.writeHead(201, { 'content-type': 'application/json' }).end(JSON.stringify({ id: lastId }));
  } else if (request.method === 'DELETE' && players.has(id)) {
    players.get(id)?.close();
    players.delete(id);
    response.writeHead(204).end();
  } else {
    response.writeHead(404).end();
  }
});
server.listen(Number(process.env.PORT), '127.0.0.1');
