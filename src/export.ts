export type { DialectName } from './export/dialects.js';
export { type ExportFormat, type ExportOptions, exportModel } from './export/export-model.js';
export { reportOf } from './export/report/report.js';
