# yaml-language-server: $schema=schema.json
# The quick start: the paper's 16 printed antonym prompts on a small model. It downloads no data set.
name: quickstart
examples: 200
models:
  - distilbert/distilgpt2
tasks:
  - { extends: antonyms, prompts: prompts/antonyms-printed.yaml }
