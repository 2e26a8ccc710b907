agent:
  name: Coder
  description: Writes short Python examples.

collaboration:
  enabled: true
  agent_id: coder
  port: 8003
  registry_url: http://127.0.0.1:8000
