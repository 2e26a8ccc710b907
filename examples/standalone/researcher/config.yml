agent:
  name: Researcher
  description: Explains a subject in a few sentences.

collaboration:
  enabled: true
  agent_id: researcher
  port: 8002
  registry_url: http://127.0.0.1:8000
