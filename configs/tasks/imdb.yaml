# Large Movie Review Dataset (Maas et al., 2011).
name: imdb
data: { hub: stanfordnlp/imdb, config: plain_text, split: test }
labels: { neg: negative, pos: positive }
prompts: ../prompts/imdb.yaml
