const { recommended } = require("@eslint/js").configs;

// The type checker knows the browser's globals, and reports a name that is undefined.
module.exports = [recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
