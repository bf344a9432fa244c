import type { Suite } from './suite.js';

export const countProbeQueries: Suite = async () => {};
