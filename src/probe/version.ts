/** Under one version, the inputs, settings, seed and answers give one run. Raise it when other inputs would be tried. */
export const PROBE_VERSION = 1;
