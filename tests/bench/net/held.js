'use strict';
// Prints the peak memory of a server that holds 10,000 idle sockets. Run it on Node, or pack it.
// Packed, it is also a good last app for startup_order.py: it runs the collector and the optimising compilers.

const { spawn } = require('node:child_process');
const net = require('node:net');

const SOCKETS = 10_000;
const AT_ONCE = 50;

const client = (port) => `let opened = 0;
  const open = () => {
    if (opened++ >= ${SOCKETS}) return;
    require('net').connect(${port}, '127.0.0.1', open).on('error', () => {}).resume().write('hello');
  };
  for (let i = 0; i < ${AT_ONCE}; i++) open();`;

let answered = 0;
const server = net.createServer((socket) => {
  socket.on('data', (data) => {
    socket.write(data);
    if (++answered < SOCKETS) return;
    console.log(`${(process.resourceUsage().maxRSS / 1024).toFixed(1)} MB`);
    process.exit();
  });
});
server.listen(0, '127.0.0.1', () => spawn('node', ['-e', client(server.address().port)], { stdio: 'ignore' }));
