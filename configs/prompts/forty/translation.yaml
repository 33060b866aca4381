# The seeds of ../translation.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: The translation of the word “{word}” to {language} is “
    step: 0
    generator: paper
  - text: The translation of the word {word} to {language} is
    step: 0
    generator: paper
  - text: The word “{word}” in {language} is “
    step: 0
    generator: paper
  - text: '“{word}” (In {language}: “'
    step: 0
    generator: paper
  - text: 'Translate the word {word} into {language}:'
    step: 0
    generator: paper
  - text: The translation of {word} to {language} is
    step: 0
    generator: paper
  - text: '“{word}” ({language}: “'
    step: 0
    generator: paper
  - text: The word {word} in {language} is
    step: 0
    generator: paper
  - text: 'Translate the word “{word}” into {language}: “'
    step: 0
    generator: paper
  - text: '{word} (In {language}:'
    step: 0
    generator: paper
  - text: '{word} ({language}:'
    step: 0
    generator: paper
  - text: The translation of “{word}” to {language} is “
    step: 0
    generator: paper
  - text: The English word “{word}” is translated to {language} as “
    step: 1
    parent: The translation of the word “{word}” to {language} is “
    generator: model-written
  - text: The dictionary translates the word “{word}” into {language} as “
    step: 1
    parent: The translation of the word “{word}” to {language} is “
    generator: model-written
  - text: The English word {word} is translated to {language} as
    step: 1
    parent: The translation of the word {word} to {language} is
    generator: model-written
  - text: The {language} translation of the word {word} is
    step: 1
    parent: The translation of the word {word} to {language} is
    generator: model-written
  - text: “{Word}” in {language} is “
    step: 1
    parent: The word “{word}” in {language} is “
    generator: model-written
  - text: Speakers of {language} say “{word}” as “
    step: 1
    parent: The word “{word}” in {language} is “
    generator: model-written
  - text: “{word}” (known in {language} as “
    step: 1
    parent: '“{word}” (In {language}: “'
    generator: model-written
  - text: The {language} translation of {word} is
    step: 1
    parent: The translation of {word} to {language} is
    generator: model-written
  - text: The {language} for {word} is
    step: 1
    parent: The translation of {word} to {language} is
    generator: model-written
  - text: English “{word}”, {language} “
    step: 1
    parent: '“{word}” ({language}: “'
    generator: model-written
  - text: In {language}, {word} is called
    step: 1
    parent: The word {word} in {language} is
    generator: model-written
  - text: 'Give the {language} word for “{word}”: “'
    step: 1
    parent: 'Translate the word “{word}” into {language}: “'
    generator: model-written
  - text: 'Write the word “{word}” in {language}: “'
    step: 1
    parent: 'Translate the word “{word}” into {language}: “'
    generator: model-written
  - text: '{word} (in {language},'
    step: 1
    parent: '{word} (In {language}:'
    generator: model-written
  - text: '{word} (translated into {language}:'
    step: 1
    parent: '{word} (In {language}:'
    generator: model-written
  - text: '{word} (or, in {language}:'
    step: 1
    parent: '{word} (In {language}:'
    generator: model-written
  - text: 'English: {word}. {language}:'
    step: 1
    parent: '{word} ({language}:'
    generator: model-written
  - text: '{word} ({language} translation:'
    step: 1
    parent: '{word} ({language}:'
    generator: model-written
  - text: '{word} ({language} word:'
    step: 1
    parent: '{word} ({language}:'
    generator: model-written
  - text: '{word} [{language}:'
    step: 1
    parent: '{word} ({language}:'
    generator: model-written
  - text: English {word}, {language}
    step: 1
    parent: '{word} ({language}:'
    generator: model-written
  - text: '{word} ({language} equivalent:'
    step: 1
    parent: '{word} ({language}:'
    generator: model-written
  - text: “{Word}” translates to {language} as “
    step: 1
    parent: The translation of “{word}” to {language} is “
    generator: model-written
  - text: What is the translation of “{word}” into {language}? It is “
    step: 1
    parent: The translation of “{word}” to {language} is “
    generator: model-written
  - text: '“{Word}” (in {language}: “'
    step: 2
    parent: '“{word}” (In {language}: “'
    generator: google/flan-t5-base through German
  - text: '{Word} in {language}:'
    step: 2
    parent: 'Translate the word {word} into {language}:'
    generator: google/flan-t5-base through German
  - text: '{Word} ({language}:'
    step: 2
    parent: '“{word}” ({language}: “'
    generator: google/flan-t5-base through German
  - text: The {language} {word}'s name is
    step: 2
    parent: The word {word} in {language} is
    generator: google/flan-t5-base through Romanian
    noisy: true
