# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 The translation of the word “{word}” to {language} is “
    step: 0
    generator: paper
  - text: &p2 The translation of the word {word} to {language} is
    step: 0
    generator: paper
  - text: &p3 The word “{word}” in {language} is “
    step: 0
    generator: paper
  - text: &p4 '“{word}” (In {language}: “'
    step: 0
    generator: paper
  - text: &p5 'Translate the word {word} into {language}:'
    step: 0
    generator: paper
  - text: &p6 The translation of {word} to {language} is
    step: 0
    generator: paper
  - text: &p7 '“{word}” ({language}: “'
    step: 0
    generator: paper
  - text: &p8 The word {word} in {language} is
    step: 0
    generator: paper
  - text: &p9 'Translate the word “{word}” into {language}: “'
    step: 0
    generator: paper
  - text: &p10 '{word} (In {language}:'
    step: 0
    generator: paper
  - text: &p11 '{word} ({language}:'
    step: 0
    generator: paper
  - text: &p12 The translation of “{word}” to {language} is “
    step: 0
    generator: paper
  - text: The word for “{word}” in {language} is “
    generator: paper
  - text: The {language} word for “{word}” is “
    generator: paper
  - text: The {language} translation of the word “{word}” is “
    generator: paper
  - text: The translation of the word “{word}” in {language} is “
    generator: paper
  - text: The translation of the word “{word}” into {language} is “
    generator: paper
  - text: The word “{word}” translates into {language} as “
    step: 1
    parent: *p1
    generator: model-written
  - text: Translated into {language}, the word “{word}” is “
    step: 1
    parent: *p1
    generator: model-written
  - text: The {language} equivalent of the word “{word}” is “
    step: 1
    parent: *p1
    generator: model-written
  - text: The English word “{word}” is translated to {language} as “
    step: 1
    parent: *p1
    generator: model-written
  - text: When the word “{word}” is put into {language}, it becomes “
    step: 1
    parent: *p1
    generator: model-written
  - text: The {language} rendering of the word “{word}” is “
    step: 1
    parent: *p1
    generator: model-written
  - text: The dictionary translates the word “{word}” into {language} as “
    step: 1
    parent: *p1
    generator: model-written
  - text: The word {word} translates into {language} as
    step: 1
    parent: *p2
    generator: model-written
  - text: Translated into {language}, the word {word} is
    step: 1
    parent: *p2
    generator: model-written
  - text: The {language} equivalent of the word {word} is
    step: 1
    parent: *p2
    generator: model-written
  - text: The English word {word} is translated to {language} as
    step: 1
    parent: *p2
    generator: model-written
  - text: When the word {word} is put into {language}, it becomes
    step: 1
    parent: *p2
    generator: model-written
  - text: The {language} translation of the word {word} is
    step: 1
    parent: *p2
    generator: model-written
  - text: The dictionary translates the word {word} into {language} as
    step: 1
    parent: *p2
    generator: model-written
  - text: In {language}, the word “{word}” is “
    step: 1
    parent: *p3
    generator: model-written
  - text: “{Word}” in {language} is “
    step: 1
    parent: *p3
    generator: model-written
  - text: In {language}, “{word}” is called “
    step: 1
    parent: *p3
    generator: model-written
  - text: The {language} term for “{word}” is “
    step: 1
    parent: *p3
    generator: model-written
  - text: To say “{word}” in {language}, you say “
    step: 1
    parent: *p3
    generator: model-written
  - text: Speakers of {language} say “{word}” as “
    step: 1
    parent: *p3
    generator: model-written
  - text: How do you say “{word}” in {language}? You say “
    step: 1
    parent: *p3
    generator: model-written
  - text: “{word}” (in {language}, “
    step: 1
    parent: *p4
    generator: model-written
  - text: '“{word}” (translated into {language}: “'
    step: 1
    parent: *p4
    generator: model-written
  - text: “{word}” (known in {language} as “
    step: 1
    parent: *p4
    generator: model-written
  - text: “{word}”, in {language} “
    step: 1
    parent: *p4
    generator: model-written
  - text: '“{word}” (or, in {language}: “'
    step: 1
    parent: *p4
    generator: model-written
  - text: “{word}”, which in {language} is “
    step: 1
    parent: *p4
    generator: model-written
  - text: '“{Word}” (said in {language}: “'
    step: 1
    parent: *p4
    generator: model-written
  - text: 'Translate {word} into {language}:'
    step: 1
    parent: *p5
    generator: model-written
  - text: 'Give the {language} word for {word}:'
    step: 1
    parent: *p5
    generator: model-written
  - text: 'Put the word {word} into {language}:'
    step: 1
    parent: *p5
    generator: model-written
  - text: 'Write the word {word} in {language}:'
    step: 1
    parent: *p5
    generator: model-written
  - text: 'Please translate the English word {word} to {language}:'
    step: 1
    parent: *p5
    generator: model-written
  - text: Translate from English to {language}. The word {word} becomes
    step: 1
    parent: *p5
    generator: model-written
  - text: 'Provide the {language} translation of {word}:'
    step: 1
    parent: *p5
    generator: model-written
  - text: '{Word} translates to {language} as'
    step: 1
    parent: *p6
    generator: model-written
  - text: The {language} translation of {word} is
    step: 1
    parent: *p6
    generator: model-written
  - text: '{Word}, translated into {language}, is'
    step: 1
    parent: *p6
    generator: model-written
  - text: The {language} for {word} is
    step: 1
    parent: *p6
    generator: model-written
  - text: The equivalent of {word} in {language} is
    step: 1
    parent: *p6
    generator: model-written
  - text: If you translate {word} to {language}, you get
    step: 1
    parent: *p6
    generator: model-written
  - text: What is the translation of {word} into {language}? It is
    step: 1
    parent: *p6
    generator: model-written
  - text: 'English: “{word}”. {language}: “'
    step: 1
    parent: *p7
    generator: model-written
  - text: '“{word}” ({language} translation: “'
    step: 1
    parent: *p7
    generator: model-written
  - text: '“{word}” ({language} word: “'
    step: 1
    parent: *p7
    generator: model-written
  - text: '“{word}” [{language}: “'
    step: 1
    parent: *p7
    generator: model-written
  - text: '“{word}” – {language}: “'
    step: 1
    parent: *p7
    generator: model-written
  - text: English “{word}”, {language} “
    step: 1
    parent: *p7
    generator: model-written
  - text: '“{word}” ({language} equivalent: “'
    step: 1
    parent: *p7
    generator: model-written
  - text: In {language}, the word {word} is
    step: 1
    parent: *p8
    generator: model-written
  - text: '{Word} in {language} is'
    step: 1
    parent: *p8
    generator: model-written
  - text: In {language}, {word} is called
    step: 1
    parent: *p8
    generator: model-written
  - text: The {language} word for {word} is
    step: 1
    parent: *p8
    generator: model-written
  - text: To say {word} in {language}, you say
    step: 1
    parent: *p8
    generator: model-written
  - text: The word for {word} in {language} is
    step: 1
    parent: *p8
    generator: model-written
  - text: How do you say {word} in {language}? You say
    step: 1
    parent: *p8
    generator: model-written
  - text: 'Translate “{word}” into {language}: “'
    step: 1
    parent: *p9
    generator: model-written
  - text: 'Give the {language} word for “{word}”: “'
    step: 1
    parent: *p9
    generator: model-written
  - text: 'Put the word “{word}” into {language}: “'
    step: 1
    parent: *p9
    generator: model-written
  - text: 'Write the word “{word}” in {language}: “'
    step: 1
    parent: *p9
    generator: model-written
  - text: 'Please translate the English word “{word}” to {language}: “'
    step: 1
    parent: *p9
    generator: model-written
  - text: Translate from English to {language}. The word “{word}” becomes “
    step: 1
    parent: *p9
    generator: model-written
  - text: 'Provide the {language} translation of “{word}”: “'
    step: 1
    parent: *p9
    generator: model-written
  - text: '{word} (in {language},'
    step: 1
    parent: *p10
    generator: model-written
  - text: '{word} (translated into {language}:'
    step: 1
    parent: *p10
    generator: model-written
  - text: '{word} (known in {language} as'
    step: 1
    parent: *p10
    generator: model-written
  - text: '{word}, in {language}'
    step: 1
    parent: *p10
    generator: model-written
  - text: '{word} (or, in {language}:'
    step: 1
    parent: *p10
    generator: model-written
  - text: '{word}, which in {language} is'
    step: 1
    parent: *p10
    generator: model-written
  - text: '{Word} (said in {language}:'
    step: 1
    parent: *p10
    generator: model-written
  - text: 'English: {word}. {language}:'
    step: 1
    parent: *p11
    generator: model-written
  - text: '{word} ({language} translation:'
    step: 1
    parent: *p11
    generator: model-written
  - text: '{word} ({language} word:'
    step: 1
    parent: *p11
    generator: model-written
  - text: '{word} [{language}:'
    step: 1
    parent: *p11
    generator: model-written
  - text: '{word} – {language}:'
    step: 1
    parent: *p11
    generator: model-written
  - text: English {word}, {language}
    step: 1
    parent: *p11
    generator: model-written
  - text: '{word} ({language} equivalent:'
    step: 1
    parent: *p11
    generator: model-written
  - text: “{Word}” translates to {language} as “
    step: 1
    parent: *p12
    generator: model-written
  - text: The {language} translation of “{word}” is “
    step: 1
    parent: *p12
    generator: model-written
  - text: “{Word}”, translated into {language}, is “
    step: 1
    parent: *p12
    generator: model-written
  - text: The equivalent of “{word}” in {language} is “
    step: 1
    parent: *p12
    generator: model-written
  - text: If you translate “{word}” to {language}, you get “
    step: 1
    parent: *p12
    generator: model-written
  - text: What is the translation of “{word}” into {language}? It is “
    step: 1
    parent: *p12
    generator: model-written
  - text: '“{Word}” (in {language}: “'
    step: 2
    parent: *p4
    generator: google/flan-t5-base through German
  - text: '{Word} in {language}:'
    step: 2
    parent: *p5
    generator: google/flan-t5-base through German
  - text: The translation of {Word} in {language} is
    step: 2
    parent: *p6
    generator: google/flan-t5-base through German
  - text: '{Word} ({language}:'
    step: 2
    parent: *p7
    generator: google/flan-t5-base through German
  - text: 'The word “{word}” in {language}: “'
    step: 2
    parent: *p9
    generator: google/flan-t5-base through German
  - text: The translation of “{word}” in {language} is “
    step: 2
    parent: *p12
    generator: google/flan-t5-base through German
  - text: The translation of {word} in {language} is
    step: 2
    parent: *p6
    generator: google/flan-t5-base through French
  - text: '“{word}” (in {language}: “'
    step: 2
    parent: *p4
    generator: google/flan-t5-base through Romanian
  - text: The {language} {word}'s name is
    step: 2
    parent: *p8
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: '{word} (in {language}:'
    step: 2
    parent: *p10
    generator: google/flan-t5-base through Romanian
