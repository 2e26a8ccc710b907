# Try: Explain a hash table in three sentences.
version: 1
name: Writer and critic
lead: writer
agents:
  - id: writer
    instructions: Write clearly, for a beginner.
  - id: critic
    instructions: Approve only what is correct and as long as was asked.
edges:
  - { from: writer, to: critic, kind: review, max_revisions: 2 }
