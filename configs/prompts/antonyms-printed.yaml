# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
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
  - text: 'The following two words are antonyms: “{word}” and “'
    generator: paper
  - text: The word that has the opposite meaning of the word “{word}” is “
    generator: paper
  - text: The word “{word}” is the antithesis of the word “
    generator: paper
  - text: The word “{word}” is the opposite of the word “
    generator: paper
