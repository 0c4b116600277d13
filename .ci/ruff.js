// Runs Ruff's linter and formatter on Python files, through the WebAssembly build that its makers publish for Node.
// Usage: node ruff.js SETTINGS-AS-JSON [--write] FILE...
const fs = require("fs");
const { Workspace, PositionEncoding } = require("@astral-sh/ruff-wasm-nodejs");

const [settings, ...words] = process.argv.slice(2);
const ruff = new Workspace(JSON.parse(settings), PositionEncoding.Utf16);
for (const file of words.filter((word) => word !== "--write")) {
  const source = fs.readFileSync(file, "utf8");
  const formatted = ruff.format(source);
  const problems = ruff.check(formatted).map((each) => `${each.start_location.row}: ${each.code} ${each.message}`);
  if (formatted !== source && words.includes("--write")) {
    fs.writeFileSync(file, formatted);
  } else if (formatted !== source) {
    problems.push(" Not formatted. Run .ci/python-lint --write, or ruff format.");
  }
  for (const problem of problems) {
    console.log(`${file}:${problem}`);
    process.exitCode = 1;
  }
}
