# Try: Should a small shop keep its data in SQLite?
version: 1
name: For and against
lead: judge
agents:
  - id: judge
    instructions: Ask both teammates, weigh what they say, and decide.
  - id: supporter
    description: Gives the three best arguments for an idea.
  - id: sceptic
    description: Gives the three best arguments against an idea.
edges:
  - { from: judge, to: supporter, required: true }
  - { from: judge, to: sceptic, required: true }
