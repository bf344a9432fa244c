import type { Certificate } from './certificate.js';

/** What was proven after a number of labels. */
export interface Milestone extends Pick<Certificate, 'factor' | 'excessRate' | 'errorRate'> {
  labels: number;
}

const LEAST_STEP = 8;
const GROWTH = 1.04;

/** A run's certificates, at label counts that are about evenly spaced on a logarithmic axis. */
export class Course {
  readonly milestones: Milestone[] = [];

  isDue(labels: number): boolean {
    const last = this.milestones.at(-1)?.labels ?? 0;
    return labels >= Math.max(last + LEAST_STEP, GROWTH * last);
  }

  note(labels: number, certificate: Certificate | null): void {
    if (!certificate) return;
    if (this.milestones.at(-1)?.labels === labels) this.milestones.pop();
    const { factor, excessRate, errorRate } = certificate;
    this.milestones.push({ labels, factor, excessRate, errorRate });
  }
}
