# Try: Plan a picnic for six people, for under 40 euros.
version: 1
name: Broadcast and notes
lead: organiser
agents:
  - id: organiser
    instructions: Broadcast the budget, ask the shopper for a list, then read the notes and answer.
    abilities: [broadcast, notes]
  - id: shopper
    description: Writes a shopping list.
    instructions: Keep to the budget, and write your list as a note.
    abilities: [notes]
    subscribes: [budget]
edges:
  - { from: organiser, to: shopper }
