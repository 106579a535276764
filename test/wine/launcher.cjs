// Runs under Wine, which cannot hand a Unix pipe to a Windows program. For each connection it starts one program on
// Windows pipes, as a browser or an agent would. Every message is a line of JSON; `client.mjs` is the other end.
const { spawn } = require('node:child_process');
const { createServer } = require('node:net');
const { createInterface } = require('node:readline');

const server = createServer((socket) => {
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  let child;
  socket.on('error', () => {}).on('close', () => child?.stdin.end());
  createInterface(socket)
    .on('error', () => {})
    .on('line', (line) => {
      const { token, command, options, stdin } = JSON.parse(line);
      if (child) return stdin === null ? child.stdin.end() : child.stdin.write(stdin, 'base64');
      if (token !== process.argv[2]) return socket.destroy();
      child = spawn(command[0], command.slice(1), { ...options, env: { ...process.env, ...options.env } });
      child.stdin.on('error', () => {});
      for (const name of ['stdout', 'stderr'])
        child[name].on('data', (bytes) => send({ [name]: bytes.toString('base64') }));
      child.on('error', (error) => send({ stderr: btoa(error.code) })).on('close', (status) => send({ status }));
    });
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
