export { type DatabaseOptions, openDatabase } from './database/open.js';
export { DatabaseError } from './errors.js';
export type { Source as Database } from './source.js';
