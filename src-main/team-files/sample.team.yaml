# Splits a question between two specialists.
version: 1
name: Research and code
lead: pm                     # the agent the user talks to
model:                       # default for every agent
  provider: ollama           # ollama | openai | embedded
  name: qwen3:8b
  base_url: http://127.0.0.1:11434
limits: { max_depth: 5, max_rounds: 20 }

agents:
  # The lead.
  - id: pm
    name: Project manager
    description: 'Splits the work: research first.'   # what teammates see
    instructions: >
      You lead a small team.
      Keep answers short.

  # Reads the web.
  - id: researcher
    description: Finds and summarises
      sources.
    skills: [web_search, read_document]
    position: { x: 0, y: 200 }
  - id: coder
    instructions: |
      Write Python.
        Indent with spaces.
edges:
  - { from: pm, to: researcher, kind: delegate }
  - {from: pm, to: coder}
