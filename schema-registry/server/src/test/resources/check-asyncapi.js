// Prints each error that the official parser finds in the AsyncAPI documents named on the command line.
const { Parser } = require(process.env.ASYNCAPI_PARSER);
const { readFileSync } = require('node:fs');
const { basename } = require('node:path');

(async () => {
  const parser = new Parser();
  for (const file of process.argv.slice(2)) {
    const { document, diagnostics } = await parser.parse(readFileSync(file, 'utf8'));
    const errors = diagnostics.filter(each => each.severity === 0);
    errors.forEach(error => console.error(`${basename(file)}: ${error.path.join('/')}: ${error.message}`));
    console.log(`${basename(file)}: ${errors.length || !document ? 'invalid' : document.operations().length + ' operations'}`);
  }
})();
