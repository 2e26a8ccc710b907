agent:
  name: Editor
  description: Keeps texts short.
collaboration:
  enabled: true
  agent_id: editor
  host: 0.0.0.0
  port: 8001
  registry: { enabled: true, host: 0.0.0.0, port: 8000 }
