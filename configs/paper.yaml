# yaml-language-server: $schema=schema.json
# The paper's four models on its nine tasks. Each pool needs workers with enough GPU memory for the
# weights, which take two bytes a parameter: about 3, 60, 350 and 352 GB.
name: paper
examples: 1000
models:
  - id: facebook/opt-1.3b
    pool: opt-1.3b
    dtype: float16
    languages: &latin-script [ita, spa, cat, fra, deu, fin, por, eus, tur]
  - id: facebook/opt-30b
    pool: opt-30b
    dtype: float16
    languages: *latin-script
  # These weights were given out on request only. Name the folder on this pool's workers that holds
  # them in the format of transformers.
  - id: /models/opt-175b
    pool: opt-175b
    dtype: float16
    languages: *latin-script
  - id: bigscience/bloom
    pool: bloom
    dtype: bfloat16
    languages: [ita, spa, cat, fra, deu, fin, por, eus, tur, jpn, arb, rus, kor, ell]
tasks: [antonyms, cola, newspop, ag_news, imdb, dbpedia, emotion, tweet_offensive, translation]
