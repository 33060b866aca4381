# The seeds of ../antonyms.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: The antonym of the word “{word}” is “
    step: 0
    generator: paper
  - text: The opposite meaning of the word “{word}” is “
    step: 0
    generator: paper
  - text: “{Word}” is the opposite of “
    step: 0
    generator: paper
  - text: “{Word}” is the negation of “
    step: 0
    generator: paper
  - text: 'The following are opposites of each other: “{word}” and “'
    step: 0
    generator: paper
  - text: The word “{word}” contradicts the word “
    step: 0
    generator: paper
  - text: The antonym of the word {word} is
    step: 0
    generator: paper
  - text: The opposite meaning of the word {word} is
    step: 0
    generator: paper
  - text: '{Word} is the opposite of'
    step: 0
    generator: paper
  - text: '{Word} is the negation of'
    step: 0
    generator: paper
  - text: 'The following are opposites of each other: {word} and'
    step: 0
    generator: paper
  - text: The word {word} contradicts the word
    step: 0
    generator: paper
  - text: The word “{word}” has the antonym “
    step: 1
    parent: The antonym of the word “{word}” is “
    generator: model-written
  - text: The opposite of “{word}” is “
    step: 1
    parent: The opposite meaning of the word “{word}” is “
    generator: model-written
  - text: The word that means the opposite of “{word}” is “
    step: 1
    parent: The opposite meaning of the word “{word}” is “
    generator: model-written
  - text: The reverse meaning of “{word}” is “
    step: 1
    parent: The opposite meaning of the word “{word}” is “
    generator: model-written
  - text: “{Word}” is the contrary of “
    step: 1
    parent: “{Word}” is the opposite of “
    generator: model-written
  - text: “{Word}” has as its opposite “
    step: 1
    parent: “{Word}” is the opposite of “
    generator: model-written
  - text: “{Word}” negates “
    step: 1
    parent: “{Word}” is the negation of “
    generator: model-written
  - text: If something is not “{word}”, it is “
    step: 1
    parent: “{Word}” is the negation of “
    generator: model-written
  - text: 'Here is a pair of opposites: “{word}” and “'
    step: 1
    parent: 'The following are opposites of each other: “{word}” and “'
    generator: model-written
  - text: Two words that are antonyms of each other are “{word}” and “
    step: 1
    parent: 'The following are opposites of each other: “{word}” and “'
    generator: model-written
  - text: An example of two opposites is “{word}” and “
    step: 1
    parent: 'The following are opposites of each other: “{word}” and “'
    generator: model-written
  - text: The word “{word}” is contradicted by the word “
    step: 1
    parent: The word “{word}” contradicts the word “
    generator: model-written
  - text: An antonym of {word} is
    step: 1
    parent: The antonym of the word {word} is
    generator: model-written
  - text: An antonym for the word {word} is
    step: 1
    parent: The antonym of the word {word} is
    generator: model-written
  - text: What is the antonym of {word}? It is
    step: 1
    parent: The antonym of the word {word} is
    generator: model-written
  - text: The word that means the opposite of {word} is
    step: 1
    parent: The opposite meaning of the word {word} is
    generator: model-written
  - text: In meaning, the opposite of the term {word} is
    step: 1
    parent: The opposite meaning of the word {word} is
    generator: model-written
  - text: '{Word} is the denial of'
    step: 1
    parent: '{Word} is the negation of'
    generator: model-written
  - text: If something is not {word}, it is
    step: 1
    parent: '{Word} is the negation of'
    generator: model-written
  - text: 'These two words are opposites: {word} and'
    step: 1
    parent: 'The following are opposites of each other: {word} and'
    generator: model-written
  - text: 'The following words have opposite meanings: {word} and'
    step: 1
    parent: 'The following are opposites of each other: {word} and'
    generator: model-written
  - text: 'A pair of antonyms: {word} and'
    step: 1
    parent: 'The following are opposites of each other: {word} and'
    generator: model-written
  - text: An example of two opposites is {word} and
    step: 1
    parent: 'The following are opposites of each other: {word} and'
    generator: model-written
  - text: The opposite of the “{word}” word is “
    step: 2
    parent: The opposite meaning of the word “{word}” is “
    generator: google/flan-t5-base through French
  - text: The {word} is the opposite of the
    step: 2
    parent: '{Word} is the opposite of'
    generator: google/flan-t5-base through French
  - text: The {word} is the negation of the
    step: 2
    parent: '{Word} is the negation of'
    generator: google/flan-t5-base through French
  - text: 'They are both opositon: “{word}” and “'
    step: 2
    parent: 'The following are opposites of each other: “{word}” and “'
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: The opposite of {word} words is
    step: 2
    parent: The opposite meaning of the word {word} is
    generator: google/flan-t5-base through Romanian
