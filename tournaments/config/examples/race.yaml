# arena race: every contestant plays at once. As it stands, this needs no key and no network.
turns: 60
rounds: 1
scenarios: [balanced]  # or food-poor, wood-poor, late-start; [] is all

profiles:
  - name: reference
    bot: reference
  - name: random
    bot: random

  # To add a model, uncomment its four lines. This one reads its key from OPENROUTER_API_KEY.
  # - name: hosted
  #   provider: openrouter
  #   model: openai/gpt-6-luna
  #   prompt_variant: strategy

  # Any OpenAI-compatible server. If it wants a key, name the variable in api_key_env.
  # - name: local
  #   base_url: http://127.0.0.1:8000/v1
  #   model: my-model
  #   prompt_variant: bare
