export const consultErrors = {};
