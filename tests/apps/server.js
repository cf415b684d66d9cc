'use strict';
// An HTTP server that logs each request to requests.log, and leaks on /leak and /grow.
const fs = require('node:fs');
const http = require('node:http');

class Visit {}
const visits = [];

const server = http.createServer(async (request, response) => {
  let body = '';
  for await (const chunk of request) body += chunk;
  const { method, url, headers } = request;
  if (url === '/leak') visits.push(new Visit());
  else if (url === '/grow') visits.push(new Array(20000).fill(0.5));
  else if (url !== '/') fs.appendFileSync('requests.log', `${JSON.stringify({ method, url, headers, body })}\n`);

  if (url === '/hang') return;
  if (url === '/refuse') response.writeHead(403).end(`bad token ${headers.authorization}`);
  else if (url === '/login') {
    response.writeHead(201, { location: '/users/7', 'set-cookie': 'session=abc' });
    response.end(JSON.stringify({ user: { ids: [7, 8], name: 'x"; touch injected; $(touch injected)\r\nEvil: 1' } }));
  } else response.end('fine');
});
server.listen(Number(process.env.PORT), '127.0.0.1', () => console.log('listening'));
