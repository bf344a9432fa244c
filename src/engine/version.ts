/**
 * Names the learner's behaviour: under one version, a table, settings, seed and answers give one run. Raise it with any
 * change that alters which rows are asked or what is stated.
 */
export const ENGINE_VERSION = 1;
