import { isIP, isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|::1)$/i;
const EVERY_INTERFACE = ['0.0.0.0', '::'];

/** Where the server listens, and the names under which people may reach it. */
export class Site {
  readonly isShared: boolean;

  constructor(
    readonly host: string,
    readonly publicUrl?: URL,
  ) {
    this.isShared = !LOOPBACK.test(host);
  }

  /** The port is left out of it, as a tunnel may change it. */
  answersTo(hostHeader: string): boolean {
    const name = hostHeader.toLowerCase().replace(/:\d+$/, '');
    const bare = name.replace(/^\[(.*)\]$/, '$1');
    if (LOOPBACK.test(bare) || name === this.publicUrl?.hostname) return true;
    // An address, unlike a name, cannot be pointed here by somebody else.
    const ownNames = [this.host, hostname(), `${hostname()}.local`].map((own) => own.toLowerCase());
    return this.isShared && (isIP(bare) !== 0 || ownNames.includes(bare));
  }

  /** The links that open the page, the one for this machine first. */
  links(port: number, token: string): string[] {
    const addresses = Object.values(networkInterfaces())
      .flatMap((entries) => entries ?? [])
      .filter(({ family, internal }) => family === 'IPv4' && !internal)
      .map(({ address }) => address);
    const hosts = EVERY_INTERFACE.includes(this.host) ? ['127.0.0.1', ...addresses] : [this.host];
    const pages = hosts.map((host) => `http://${isIPv6(host) ? `[${host}]` : host}:${port}/`);
    if (this.publicUrl) pages.push(this.publicUrl.origin + this.publicUrl.pathname.replace(/\/?$/, '/'));
    return pages.map((page) => `${page}?token=${token}`);
  }
}
