// A scripted model as a program, since a namespace has a loopback of its own. It prints who calls it.
import { ask, call, startModel } from '../kit/scripted-model';

await startModel(
  ({ agent, results: [result] }) => {
    console.log(agent);
    if (agent === 'far') return result ? `Done: ${result}` : [call('mark')];
    return result ? `Report: ${JSON.parse(result).response}` : [ask('far', 'Leave a mark.')];
  },
  { port: 11_434 },
);
console.log('listening');
