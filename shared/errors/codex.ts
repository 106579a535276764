export const codexErrors = {};
