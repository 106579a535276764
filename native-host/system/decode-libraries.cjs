// Starting these takes longer than a small review, and few files need them. Only `require` loads on demand in code that
// cannot wait, and the bundler follows it only in a CommonJS file.
exports.libraries = () => ({ iconv: require('iconv-lite'), detectAll: require('jschardet').detectAll });
