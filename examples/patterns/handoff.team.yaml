# Try: I was charged twice this month.
version: 1
name: Triage
lead: triage
agents:
  - id: triage
    instructions: Hand each request to the teammate whose field it is.
  - id: billing
    description: Answers questions about invoices and refunds.
  - id: support
    description: Solves technical problems.
edges:
  - { from: triage, to: billing, kind: handoff }
  - { from: triage, to: support, kind: handoff }
