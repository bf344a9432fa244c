export const EXIT = { failure: 1, badInput: 2 };
