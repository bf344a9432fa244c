import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A server that `.ci/databases start` has started. */
export function server(name) {
  const folder = join(process.env.ASKTREE_SERVERS ?? join(tmpdir(), 'asktree-servers'), 'run', name);
  if (!existsSync(folder))
    throw new Error(`The server ${name} is not running. Run .ci/databases, or first .ci/databases start.`);
  return { path: (file) => join(folder, file), read: (file) => readFileSync(join(folder, file), 'utf8').trim() };
}

/** A line to a server that can be cut. */
export async function unreliableLine(url) {
  const sockets = new Set();
  const line = { url: new URL(url), isDown: false, cut: () => [...sockets].map((socket) => socket.destroy()) };
  const proxy = createServer((client) => {
    if (line.isDown) return client.destroy();
    const upstream = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => {}));
    return client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => line.cut() && proxy.close());
  line.url.port = proxy.address().port;
  return line;
}
