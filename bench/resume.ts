import type { Suite } from './suite.js';

export const timeResuming: Suite = async () => {};
