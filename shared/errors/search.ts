export const searchErrors = {};
