# Try: Name three uses of a paperclip.
# The pool names a model that is not installed, so that its backup takes over.
version: 1
name: Failover
lead: lead
agents:
  - id: lead
    instructions: Ask the pool, and pass its answer on.
  - id: pool
    description: Answers any question.
    replicas: 2
    model: { name: not-installed }
  - id: standby
    description: Answers any question.
edges:
  - { from: lead, to: pool, required: true }
  - { from: pool, to: standby, kind: backup }
