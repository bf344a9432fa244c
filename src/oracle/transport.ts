/** How requests reach one URL. */
export interface Transport {
  fetch(request: RequestInit): Promise<Response>;
  /** Its host and port, for messages. */
  proxy?: string;
}

/** Outside Node, proxies and time limits are the platform's affair. */
export function transportFor(url: URL): Transport {
  return { fetch: (request) => fetch(url, request) };
}
