export { DatabaseError } from './base/errors.js';
export { type DatabaseOptions, openDatabase } from './database/open.js';
export type { Source as Database } from './source/source.js';
