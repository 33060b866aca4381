# yaml-language-server: $schema=schema.json
# The paper's nine tasks on three sizes of Pythia, with 40 prompts of each pool. It takes an hour or more on two cores.
name: pythia-sizes
examples: 60
models:
  - { id: EleutherAI/pythia-70m, dtype: float32 }
  - { id: EleutherAI/pythia-160m, dtype: float32 }
  - { id: EleutherAI/pythia-410m, dtype: float32 }
tasks:
  - { extends: antonyms, prompts: prompts/forty/antonyms.yaml }
  - { extends: cola, prompts: prompts/forty/cola.yaml }
  - { extends: newspop, prompts: prompts/forty/newspop.yaml }
  - { extends: ag_news, prompts: prompts/forty/ag_news.yaml }
  - { extends: imdb, prompts: prompts/forty/imdb.yaml }
  - { extends: dbpedia, prompts: prompts/forty/dbpedia.yaml }
  - { extends: emotion, prompts: prompts/forty/emotion.yaml }
  - { extends: tweet_offensive, prompts: prompts/forty/tweet_offensive.yaml }
  - { extends: translation, languages: [fra], prompts: prompts/forty/translation.yaml }
