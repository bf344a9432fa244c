export { type ReadTableOptions, readTable } from './node/read-table.js';
