# Try: Describe Rust, Go and Zig in one sentence each.
version: 1
name: Helpers
lead: lead
limits: { max_helpers: 6 }
agents:
  - id: lead
    instructions: Give each separate part to a helper of its own, then join their results.
    abilities: [helpers]
