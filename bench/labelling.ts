import type { Suite } from './suite.js';

export const timeLabelling: Suite = async () => {};
