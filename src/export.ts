export { type ExportFormat, type ExportOptions, exportModel } from './export/export-model.js';
export { reportOf } from './export/report/report.js';
export type { DialectName } from './sql/dialects.js';
