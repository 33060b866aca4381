# yaml-language-server: $schema=schema.json
# The benchmarks that pretraining teams track, with the numbers of lm-evaluation-harness.
# Copy this file beside your training, correct the glob, and schedule it:
#   spellsweep schedule create pretraining.yaml --name pretraining --cron "0 3 * * *" --tensorboard logs
# To try it first:
#   spellsweep run pretraining.yaml --models EleutherAI/pythia-70m --examples 20
name: pretraining
models:
  - ./train/checkpoint-*
tasks:
  - lmEval: hellaswag
  - lmEval: winogrande
  - lmEval: lambada_openai
  - lmEval: arc_easy
  - lmEval: arc_challenge
  - lmEval: piqa
  - lmEval: sciq
  - { lmEval: mmlu, shots: 5 }
  - lmEval: wikitext
  # Your own validation text shows damage soonest:
  # - { name: validation, kind: text, data: { file: valid.jsonl } }
