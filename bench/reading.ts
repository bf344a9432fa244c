import type { Suite } from './suite.js';

export const timeReading: Suite = async () => {};
