agent:
  name: Project manager
  description: Splits the work, and writes the final answer.

# With no model named, Muster's default applies. To choose one:
# llm_provider:
#   default: ollama
#   ollama:
#     model: qwen3:8b
#     api_base: http://127.0.0.1:11434

collaboration:
  enabled: true
  agent_id: manager
  port: 8001
  registry:
    enabled: true
    port: 8000
