import { text } from 'node:stream/consumers';
import { type Command, parseOptions, usageError } from '../command.ts';
import { runTool } from '../run-tool.ts';

export const call: Command = {
  name: 'call',
  summary: 'Run one tool and print its result as JSON',
  help: `Usage: dsh-pages call TOOL JSON [OPTIONS]

JSON holds the tool's arguments; "-" reads it from standard input. The current folder is the
workspace. A failure prints {"error": {"code", "message", "hint"}} and exits with status 1.

Example:
  dsh-pages call artifact_publish '{"path": "report.md", "title": "Report", "description": "Q3"}'

Options:`,

  async run(args) {
    const { values, positionals } = parseOptions(args, {});
    const [tool, json, ...extra] = positionals;
    if (tool === undefined || json === undefined || extra.length > 0) {
      throw usageError(`"call" takes a tool's name and one JSON argument, as in: call artifact_list '{}'`);
    }
    const { value } = await runTool(tool, json === '-' ? await text(process.stdin) : json, values);
    printJson(value);
  },

  report: (error) => printJson({ error }),
};

function printJson(value: unknown): void {
  console.log(JSON.stringify(value, undefined, 2));
}
