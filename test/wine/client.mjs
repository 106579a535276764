// Stands on Linux for a program that `launcher.cjs` starts under Wine. Its one argument is the request, as JSON.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const request = JSON.parse(process.argv[2]);
const socket = connect(request.port, '127.0.0.1').setNoDelay();
const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
send(request);
process.stdin.on('data', (bytes) => send({ stdin: bytes.toString('base64') })).on('end', () => send({ stdin: null }));

for await (const line of createInterface(socket)) {
  const message = JSON.parse(line);
  for (const name of ['stdout', 'stderr']) if (message[name]) process[name].write(message[name], 'base64');
  if (message.status === undefined) continue;
  process.exitCode = message.status;
  break;
}
socket.destroy();
process.stdin.destroy();
