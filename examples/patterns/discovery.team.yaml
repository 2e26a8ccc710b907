# Try: Translate "good morning" into French.
version: 1
name: Discovery
lead: dispatcher
agents:
  - id: dispatcher
    instructions: Search for an agent that can do the job, ask it, and pass its answer on.
    reach: registry
  - id: translator
    description: Translates text between English, French and German.
  - id: cook
    description: Writes recipes and plans meals.
