agent:
  name: Counter
  description: Counts letters.
collaboration:
  enabled: true
  agent_id: counter
  port: 8002
  registry_url: http://localhost:8000
