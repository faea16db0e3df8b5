// Puts this system's program where npm has linked the command, so that a call starts no Node.
const { copyFileSync, renameSync } = require('node:fs');
const { join } = require('node:path');
const { name } = require('./package.json');

const system = `${process.platform}-${process.arch}`;
const command = join(__dirname, 'bin', 'agent-browser.exe');

function findProgram() {
  try {
    return require.resolve(`${name}-${system}/bin/agent-browser${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    console.error(`${name}-${system} is not installed. Install again without --omit=optional, or use go install.`);
    process.exit(1);
  }
}

let program = findProgram();
try {
  const draft = `${command}.${process.pid}`;
  copyFileSync(program, draft);
  renameSync(draft, command);
  program = command;
} catch (error) {
  // Another user may own the folder; the stand-in then goes on finding the program.
  if (!process.argv.includes('--print')) throw error;
}
if (process.argv.includes('--print')) console.log(program);
