// Starting it takes longer than a small review, and few files need it. Only `require` loads on demand in code that
// cannot wait, and the bundler follows it only in a CommonJS file.
exports.loadIconv = () => require('iconv-lite');
