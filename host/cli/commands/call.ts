import { type Command, parseOptions, usageError } from '../command.ts';
import { printJson } from '../output.ts';
import { Session } from '../session.ts';
import { readStandardInput } from '../sources.ts';

export const command: Command = {
  help: `Usage: dsh-pages call TOOL JSON [OPTIONS]

JSON holds the tool's arguments; "-" reads it from standard input. The current folder is the
workspace. A failure prints {"error": {"code", "message", "hint"}} and exits with status 1.

Example:
  dsh-pages call artifact_publish '{"path": "report.md", "title": "Report", "description": "Q3"}'

Options:`,
  isPlumbing: true,

  async run(args) {
    const { values, positionals } = parseOptions(args, {}, 2);
    const [tool, json] = positionals;
    if (tool === undefined || json === undefined) {
      throw usageError(`"call" takes a tool's name and one JSON argument, as in: call artifact_list '{}'`);
    }
    const toolArguments = json === '-' ? await readStandardInput() : json;
    printJson((await new Session(values, 'script').callWithJson(tool, toolArguments)).value);
  },
};
