export const setupErrors = {};
