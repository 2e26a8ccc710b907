# Try: Should our new service be written in Go or in Python?
version: 1
name: Panel
lead: chair
agents:
  - id: chair
    instructions: Put the options to a vote, then report the tally and the reasons.
    abilities: [vote]
  - id: engineer
    description: Cares about speed and upkeep.
  - id: recruiter
    description: Cares about whom we can hire.
  - id: accountant
    description: Cares about cost.
edges:
  - { from: chair, to: engineer }
  - { from: chair, to: recruiter }
  - { from: chair, to: accountant }
