export type Label = 0 | 1;
