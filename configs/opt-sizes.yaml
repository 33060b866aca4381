# yaml-language-server: $schema=schema.json
# The public sizes of OPT that fit one 80 GB GPU, one after another, on the paper's nine tasks.
name: opt-sizes
examples: 1000
models:
  - { id: facebook/opt-125m, dtype: float16 }
  - { id: facebook/opt-350m, dtype: float16 }
  - { id: facebook/opt-1.3b, dtype: float16 }
  - { id: facebook/opt-2.7b, dtype: float16 }
  - { id: facebook/opt-6.7b, dtype: float16 }
  - { id: facebook/opt-13b, dtype: float16 }
  - { id: facebook/opt-30b, dtype: float16 }
tasks:
  - antonyms
  - cola
  - newspop
  - ag_news
  - imdb
  - dbpedia
  - emotion
  - tweet_offensive
  - { extends: translation, languages: [ita, spa, cat, fra, deu, fin, por, eus, tur] }
