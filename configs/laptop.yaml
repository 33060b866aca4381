# yaml-language-server: $schema=schema.json
# All nine tasks on two small models. Ten examples show every table, but are too few to draw conclusions:
# a later run with --examples 100 reuses them.
name: laptop
examples: 10
models:
  - distilbert/distilgpt2
  - HuggingFaceTB/SmolLM2-135M
tasks: [antonyms, cola, newspop, ag_news, imdb, dbpedia, emotion, tweet_offensive, translation]
