import type { Suite } from './suite.js';

export const certifyInDatabases: Suite = async () => {};
